#include "gc/control/young_cycle.h"

#include "gc/collector.h"
#include "gc/trace/tracer.h"
#include "gc/trace/verifier.h"
#include "support/log.h"

namespace gc {
namespace {

const support::Log tenuring_log{"gc", "reloc"};

std::string title_for(const Order& order, YoungCycle::Role role) {
  switch (role) {
    case YoungCycle::Role::plain: break;
    case YoungCycle::Role::promote_all: return "Young Generation (Promote All)";
    case YoungCycle::Role::start_old:
      return order.promote_all ? "Young Generation (Collect Roots)" : "Young Generation";
    case YoungCycle::Role::flip_old: return "Young Generation (Relocate Old)";
  }
  return "Young Generation";
}

}  // namespace

YoungCycle::YoungCycle(Collector& collector, const Order& order, std::uint64_t id, Role role)
    : Cycle(collector, Generation::young, order, id, title_for(order, role)), role_(role) {}

void YoungCycle::run() {
  begin();
  start_marking();
  mark_to_the_end([&] { mark_roots(); });
  if (collector_.settings.clear_weak_in_young) process_references();
  concurrent_phase("Concurrent Reset Relocation Set", [&] { collector_.relocator.drop_tables(Generation::young); });
  concurrent_phase("Concurrent Select Relocation Set", [&] { select_and_age(); });
  start_relocating();
  concurrent_phase("Concurrent Relocate", [&] { relocate(); });
  end();
}

void YoungCycle::start_marking() {
  Collector& gc = collector_;
  const bool with_old = role_ == Role::start_old;
  const auto start = [&](Generation generation) {
    gc.relocator.retire_targets(generation);
    gc.marks.start(generation);
  };
  pause_phase(
      with_old ? "Pause Mark Start (Major)" : "Pause Mark Start",
      with_old ? "ZMarkStartYoungAndOld" : "ZMarkStartYoung",
      [&] {
        gc.palette.flip_store_epoch();
        gc.pages.advance_clock();
        gc.objects.retire_eden();
        gc.remembered.swap();
        start(Generation::young);
        if (with_old) start(Generation::old);
      },
      [&] { verify_heap(gc, log_prefix_ + " at mark start", Checkpoint::mark_start); });
}

void YoungCycle::mark_roots() {
  flush_mutators();  // catching up marks a mutator's stack
  const std::vector<RootTable::Block*> blocks = collector_.roots.blocks_to_mark();
  const std::vector<Page*> granules = collector_.remembered.granules_to_drain();
  Dealer block_dealer(blocks.size());
  Dealer granule_dealer(granules.size());
  in_parallel([&] {
    Tracer<Generation::young> tracer(collector_);
    block_dealer.deal([&](std::size_t i) { tracer.scan_roots(*blocks[i]); });
    granule_dealer.deal([&](std::size_t i) { tracer.scan_remembered(*granules[i]); });
    tracer.drain([] { return false; });
  });
}

void YoungCycle::drain_marks() {
  if (collector_.marks.queue(Generation::young).is_empty()) return;
  in_parallel([&] { Tracer<Generation::young>(collector_).drain([] { return false; }); });
}

void YoungCycle::select_and_age() {
  std::vector<Page*> judged = collector_.marks.judged_pages(Generation::young);
  const director::Decision advice = report_marks(judged);
  const bool promote_all = role_ == Role::promote_all || order_.is_last_resort;
  const int threshold = promote_all ? 0 : *advice.tenuring_threshold;
  tenuring_log.info("{} Using tenuring threshold: {}", log_prefix_, threshold);
  const auto new_age = [&](const Page& page) {
    return page.label().age >= threshold ? kOldAge : Age(page.label().age + 1);
  };

  // What a last resort leaves uncompacted here, its old cycle judges. Later young cycles get no second chance.
  const bool compact_all = order_.is_last_resort && role_ != Role::promote_all;
  for (Page* page : select(std::move(judged), compact_all ? std::nullopt : advice.relocation_limit, new_age)) {
    // Before the pause, so that every store after it finds the page old.
    collector_.pages.relabel(*page, new_age(*page));
    if (page->is_old()) {
      relabelled_.push_back(page);
      result_.promoted += support::Bytes{page->live_bytes.load(std::memory_order_relaxed)};
    } else {
      collector_.marks.clear(*page);
    }
  }
}

void YoungCycle::start_relocating() {
  collector_.critical_gate.close();
  pause_phase(
      "Pause Relocate Start", role_ == Role::flip_old ? "ZRelocateStartYoungAndOld" : "ZRelocateStartYoung",
      [&] {
        collector_.palette.flip_young();
        if (role_ == Role::flip_old) collector_.palette.flip_old();
      },
      [] {});
  collector_.critical_gate.open();
}

void YoungCycle::relocate() {
  evacuate();
  Dealer dealer(relabelled_.size());
  in_parallel([&] {
    dealer.deal([&](std::size_t i) {
      collector_.marks.for_each_marked(*relabelled_[i],
                                       [&](Address object) { collector_.relocator.remember_slots_of(object); });
      collector_.marks.clear(*relabelled_[i]);
    });
  });
}

}  // namespace gc
