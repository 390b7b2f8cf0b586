// The steps of the algorithm that young and old cycles share. phases.cpp times and logs them.
#include "gc/control/cycle.h"

#include "gc/collector.h"
#include "gc/mutator_state.h"
#include "gc/relocate/selection.h"
#include "gc/trace/tracer.h"
#include "gc/trace/verifier.h"
#include "support/log.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

using support::Bytes;
using support::Seconds;
using support::uptime;

const support::Log heap_log{"gc", "heap"};
const support::Log reloc_log{"gc", "reloc"};
const support::Log ref_log{"gc", "ref"};

/// Handshakes that may each turn up more work before a pause is tried anyway.
constexpr int kFlushRounds = 3;
/// How long the first mark-end pause may spend on leftovers. Each retry doubles it, so marking ends even while
/// mutators keep reviving objects through weak references.
constexpr Seconds kFirstMarkEndBudget = std::chrono::microseconds(100);

std::vector<director::PageCensus::Group> group_by_age_and_liveness(const std::vector<Page*>& pages) {
  constexpr int kStep = director::PageCensus::kPercentStep;
  constexpr std::size_t kSteps = 100 / kStep;
  std::array<std::array<int, kSteps + 1>, kOldAge + 1> counts{};
  for (const Page* page : pages) {
    const std::size_t live = page->live_bytes.load(std::memory_order_relaxed);
    ++counts[page->label().age][std::min(kSteps, (live * kSteps + page->size - 1) / page->size)];
  }
  std::vector<director::PageCensus::Group> groups;
  for (int age = 0; age <= kOldAge; ++age)
    for (std::size_t step = 0; step <= kSteps; ++step)
      if (counts[age][step] > 0) groups.push_back({age, int(step) * kStep, counts[age][step]});
  return groups;
}

template <Generation kGeneration>
void trace_until(Collector& collector, Seconds deadline) {
  Tracer<kGeneration>(collector).drain([&] { return uptime() >= deadline; });
}

}  // namespace

void Cycle::flush_mutators() {
  collector_.binding.handshake([&](Mutator& mutator) { collector_.marks.flush(mutator.state->marked); });
}

void Cycle::mark_to_the_end(Work find_roots) {
  collector_.references(generation_).start_discovery(order_.clear_soft_references);
  collector_.breakpoints.reach(Breakpoint::marking_started, generation_);
  const auto drain_and_flush = [&] {
    drain_marks();
    for (int round = 0; round < kFlushRounds; ++round) {
      flush_mutators();
      if (collector_.marks.queue(generation_).is_empty()) return;
      drain_marks();
    }
  };
  concurrent_phase("Concurrent Mark", [&] {
    find_roots();
    drain_and_flush();
  });

  const bool is_young = generation_ == Generation::young;
  for (Seconds budget = kFirstMarkEndBudget;; budget *= 2) {
    collector_.breakpoints.reach(Breakpoint::marking_idle, generation_);
    bool has_ended = false;
    pause_phase(
        "Pause Mark End", is_young ? "ZMarkEndYoung" : "ZMarkEndOld", [&] { has_ended = try_to_end_marking(budget); },
        [&] {
          if (has_ended)
            verify_heap(collector_, log_prefix_ + " at mark end",
                        is_young ? Checkpoint::young_mark_end : Checkpoint::old_mark_end);
        });
    if (has_ended) return collector_.breakpoints.reach(Breakpoint::marking_ended, generation_);
    concurrent_phase("Concurrent Mark Continue", drain_and_flush);
  }
}

bool Cycle::try_to_end_marking(Seconds budget) {
  Marks& marks = collector_.marks;
  collector_.binding.for_each_mutator([&](Mutator& mutator) { marks.flush(mutator.state->marked); });
  if (!marks.queue(generation_).is_empty()) {
    const auto trace = generation_ == Generation::young ? trace_until<Generation::young> : trace_until<Generation::old>;
    trace(collector_, uptime() + budget);
    if (!marks.queue(generation_).is_empty()) return false;
  }
  References& references = collector_.references(generation_);
  if (references.queue_final_referents()) return false;
  marks.end(generation_);
  // A young cycle that has discovered nothing has doomed nothing that anyone can read.
  collector_.resurrection.set(generation_, generation_ == Generation::old || references.has_more_to_clear());
  return true;
}

void Cycle::clear_and_unblock() {
  References& references = collector_.references(generation_);
  do {
    yield_if_due();
    in_parallel([&] {
      while (references.clear_some() && !should_yield()) {
      }
    });
  } while (references.has_more_to_clear());
  references.retire_final_references();
  const bool cleared_roots = generation_ == Generation::old && references.clear_weak_roots();
  collector_.breakpoints.reach(Breakpoint::clearing_ended, generation_);

  // A barrier may have read a slot just before it was cleared. It must still find the object doomed.
  collector_.binding.handshake([](Mutator&) {});
  collector_.resurrection.set(generation_, false);
  // Another may just have seen the block, and be about to read a mark that selection is going to erase.
  collector_.binding.handshake([](Mutator&) {});
  collector_.breakpoints.reach(Breakpoint::unblocked, generation_);
  if (cleared_roots) collector_.binding.weak_roots_cleared();
}

void Cycle::process_references() {
  References::Report report;
  const Seconds start = own_time();
  concurrent_phase("Concurrent Process Non-Strong", [&] {
    if (collector_.resurrection.is_raised(generation_)) clear_and_unblock();
    report = collector_.references(generation_).publish();
  });
  result_.references.time = own_time() - start;
  result_.references.native = Bytes{report.native_bytes};
  collector_.breakpoints.reach(Breakpoint::published, generation_);

  for (std::size_t kind = 0; kind < kReferenceKindNames.size(); ++kind) {
    const ReferenceCounts::OfKind& counts = report.counts.by_kind[kind];
    ref_log.info("{} {} References: {} discovered, {} cleared, {} enqueued", log_prefix_, kReferenceKindNames[kind],
                 counts.discovered, counts.cleared, counts.enqueued);
    result_.references.by_kind[kind] = {int(counts.discovered), int(counts.cleared), int(counts.enqueued)};
    result_.references_discovered += int(counts.discovered);
    result_.references_cleared += int(counts.cleared);
  }
  ref_log.info("{} Reference Lists: {}K native", log_prefix_, report.native_bytes >> 10);
}

director::Decision Cycle::report_marks(const std::vector<Page*>& judged) {
  director::MarkResult marked;
  Bytes judged_size;
  for (const Page* page : judged) {
    const Bytes live{page->live_bytes.load(std::memory_order_relaxed)};
    judged_size += Bytes{page->size};
    marked.live += live;
    if (generation_ == Generation::young) marked.live_by_age[page->label().age] += live;
  }
  marked.garbage = judged_size - marked.live;
  marked.allocated_during_marking = Bytes{collector_.pages.used_by(generation_)} - judged_size;
  const Settings& settings = collector_.settings;
  heap_log.info("{} Live: {}, Garbage: {}, Allocated: {}", log_prefix_, describe_size(settings, marked.live.count()),
                describe_size(settings, marked.garbage.count()),
                describe_size(settings, marked.allocated_during_marking.count()));
  collector_.schedule.pages_counted(generation_, group_by_age_and_liveness(judged));
  return collector_.schedule.mark_ended(generation_, marked);
}

std::vector<Page*> Cycle::select(std::vector<Page*> judged, std::optional<double> limit,
                                 support::FunctionRef<Age(const Page&)> new_age) {
  Selection selection = select_pages(std::move(judged), limit, collector_.settings.stress || order_.move_all);
  for (Page* page : selection.empty) {
    result_.reclaimed += Bytes{page->size};
    collector_.free_page(*page);
  }

  std::vector<std::unique_ptr<Forwarding>> tables(selection.moving.size());
  Dealer dealer(tables.size());
  in_parallel([&] {
    dealer.deal([&](std::size_t i) {
      Page& page = *selection.moving[i];
      tables[i] = std::make_unique<Forwarding>(page, collector_.marks, new_age(page));
      collector_.marks.clear(page);
    });
  });
  std::size_t to_copy = 0;
  for (const auto& table : tables) {
    to_copy += table->live_bytes();
    result_.reclaimed += Bytes{kPageSize - table->live_bytes()};
    if (generation_ == Generation::young && table->new_age() == kOldAge) result_.promoted += Bytes{table->live_bytes()};
  }
  collector_.relocator.install(generation_, std::move(tables));
  reloc_log.info("{} Pages: {} empty, {} selected, {} staying; Relocated: {}M", log_prefix_, selection.empty.size(),
                 selection.moving.size(), selection.staying.size(), to_copy >> 20);
  return std::move(selection.staying);
}

void Cycle::evacuate() {
  const auto tables = collector_.relocator.tables(generation_);
  Dealer dealer(tables.size());
  in_parallel([&] {
    dealer.deal([&](std::size_t i) {
      if (collector_.relocator.evacuate(*tables[i]) == Relocator::Outcome::emptied)
        collector_.free_page(tables[i]->page());
    });
  });
}

}  // namespace gc
