#include "gc/collectors/concurrent/concurrent.h"

#include "support/log.h"

namespace gc::concurrent {
namespace {

const support::Log init_log{"gc", "init"};
const RegisterCollector<Concurrent> kind{"concurrent"};

}  // namespace

Concurrent::Concurrent(Services& s)
    : threads_(s.threads),
      director_(s.director),
      pages_(s.settings.heap.max_heap.count()),
      allocator_(pages_, s.settings, [this](const Page& granule) { release_side_tables(granule); }),
      stalls_(s.vm, s.delays, allocator_, [this] { schedule_.thread_stalled(); }),
      pacer_(s.delays),
      objects_(s.vm, pages_, allocator_, stalls_, pacer_, [this](const Page& page) { page_taken(page); }),
      relocator_(palette_, pages_, allocator_, remembered_, s.delays),
      mutators_(s.vm, palette_, marks_, relocator_, remembered_, resurrection_),
      pending_(s.roots),
      young_references_({palette_, marks_, relocator_, remembered_, resurrection_, breakpoints_, Generation::young},
                        *options_.pipeline, s.library, pending_),
      old_references_({palette_, marks_, relocator_, remembered_, resurrection_, breakpoints_, Generation::old},
                      *options_.pipeline, s.library, pending_),
      workers_(s.threads),
      schedule_(s.settings, pages_, allocator_, stalls_, pacer_, s.full_requests, s.director),
      verifier_(s.vm, s.roots, palette_, pages_, marks_, relocator_, remembered_, resurrection_),
      marker_(s.vm, s.roots,
              {palette_, pages_, marks_, postponed_, relocator_, remembered_, options_.clear_weak_in_young,
               Worklist::deep_stack(options_.mark_by_page, s.settings.stress)},
              objects_, young_references_, old_references_, resurrection_, verifier_, breakpoints_),
      clearer_(s.vm, s.roots, young_references_, old_references_, resurrection_, breakpoints_),
      evacuator_(s.settings, palette_, pages_, allocator_, stalls_, marks_, relocator_, remembered_, s.critical_gate),
      coordinator_({s.settings, s.log, s.director, schedule_, workers_, pages_, allocator_},
                   options_.clear_weak_in_young, marker_, clearer_, evacuator_, [this, &library = s.library] {
                     library.advance_soft_clock(usage().used, [&](Slot& root) {
                       return relocator_.resolve(root.bits.load(std::memory_order_acquire));
                     });
                   }) {
  init_log.info("GC Workers for Old Generation: {}", s.settings.heap.old_workers);
  init_log.info("GC Workers for Young Generation: {}", s.settings.heap.young_workers);
  init_log.info("Reference Pipeline: {}", options_.pipeline->name);
  init_log.info("Weak Clearing in Young Generation: {}", options_.clear_weak_in_young ? "Enabled" : "Disabled");
}

void Concurrent::start() {
  director_.start(schedule_);  // first: under StressGC the coordinator reports a cycle at once
  threads_.start("gc coordinator", [this] {
    while (const std::optional<Order> order = schedule_.wait_for_order()) coordinator_.collect(*order);
    workers_.stop();
  });
  prefaulter_ = std::jthread([this] {
    pthread_setname_np(pthread_self(), "gc prefault");
    allocator_.prefault_until_stopped();
  });
}

void Concurrent::stop() {
  schedule_.stop();
  allocator_.stop_prefaulting();
}

HeapUsage Concurrent::usage() const {
  // Pages change hands between these readings, so the second is held within the first.
  const PageAllocator::Usage usage = allocator_.usage();
  return {.used = usage.used,
          .old_used = std::min(pages_.used_by(Generation::old), usage.used),
          .peak_used = usage.peak_used,
          .committed = usage.committed,
          .max = allocator_.max_size()};
}

void Concurrent::describe_memory(VisitMemory visit) const {
  pages_.for_each_granule([&](const Page& granule) {
    const Label label = granule.label();
    if (label.generation == Generation::none) return;
    const bool is_large = &granule >= pages_.large_zone().data();
    const std::uintptr_t start = pages_.start_of(granule);
    const std::string_view kind = label.age == kEdenAge ? "eden" : label.age == kOldAge ? "old" : "survivors";
    visit({start, start + kPageSize - (is_large ? 0 : granule.room())}, kind);
  });
}

void Concurrent::page_taken(const Page& page) {
  if (page.is_large) director_.allocated_large_object(support::Bytes{page.size});
  if (director_.allocated(support::Bytes{page.size})) director_.wake(director::Event::allocation_sample);
}

void Concurrent::release_side_tables(const Page& granule) {
  marks_.release(granule);
  postponed_.release(granule);
  remembered_.release(granule);
}

}  // namespace gc::concurrent
