#include "gc/collectors/concurrent/control/marker.h"

#include "support/os_cpu.h"

namespace gc::concurrent {
namespace {

/// Handshakes that may each turn up more work before a pause is tried anyway.
constexpr int kFlushRounds = 3;
/// How long the first mark-end pause may spend on leftovers. Each retry doubles it, so marking ends even while
/// mutators keep reviving objects through weak references.
constexpr support::Seconds kFirstMarkEndBudget = std::chrono::microseconds(100);

}  // namespace

void Marker::start(Phases& cycle, bool with_old) {
  const auto start_generation = [&](Generation generation) {
    heap_.relocator.retire_targets(generation);
    heap_.marks.start(generation);
  };
  cycle.pause(
      with_old ? "Pause Mark Start (Major)" : "Pause Mark Start",
      with_old ? "ZMarkStartYoungAndOld" : "ZMarkStartYoung",
      [&] {
        heap_.palette.flip_store_epoch();
        heap_.pages.advance_clock();
        objects_.retire_eden();
        heap_.remembered.swap();
        start_generation(Generation::young);
        if (with_old) start_generation(Generation::old);
        if (watcher)
          watcher->marking_began(
              [&](Address object) { return heap_.marks.is_collecting(heap_.pages.page_of(object).label()); });
      },
      [&] { verifier_.check(cycle.log_prefix + " at mark start", Checkpoint::mark_start); });
}

void Marker::mark(Phases& cycle) {
  const Generation generation = cycle.generation;
  const bool is_young = generation == Generation::young;
  references_[generation]->start_discovery(cycle.order.clear_soft_references);
  breakpoints_.reach(Breakpoint::marking_started, generation);
  const auto drain_and_flush = [&] {
    drain(cycle);
    for (int round = 0; round < kFlushRounds; ++round) {
      flush_mutators();
      if (heap_.marks.queue(generation).is_empty()) return;
      drain(cycle);
    }
  };
  cycle.concurrent("Concurrent Mark", [&] {
    if (is_young) mark_roots(cycle);
    drain_and_flush();
  });

  for (support::Seconds budget = kFirstMarkEndBudget;; budget *= 2) {
    breakpoints_.reach(Breakpoint::marking_idle, generation);
    bool has_ended = false;
    cycle.pause(
        "Pause Mark End", is_young ? "ZMarkEndYoung" : "ZMarkEndOld",
        [&] { has_ended = try_to_end(generation, budget); },
        [&] {
          if (has_ended)
            verifier_.check(cycle.log_prefix + " at mark end",
                            is_young ? Checkpoint::young_mark_end : Checkpoint::old_mark_end);
        });
    if (has_ended) return breakpoints_.reach(Breakpoint::marking_ended, generation);
    cycle.concurrent("Concurrent Mark Continue", drain_and_flush);
  }
}

std::vector<Page*> Marker::judged_pages(Generation generation) {
  std::vector<Page*> judged = heap_.marks.judged_pages(generation);
  if (generation == Generation::old)
    for (Page* page : judged) heap_.marks.merge_finalizable(*page);
  return judged;
}

void Marker::report_fates(Generation generation) const {
  if (!watcher) return;
  watcher->weak_slots_processed();
  watcher->judged([&](Address object) {
    if (heap_.marks.was_missed(object, generation)) return Watcher::Fate::dead;
    const bool is_live = heap_.marks.generation_of(object) == generation && heap_.marks.is_marked(object);
    return is_live ? Watcher::Fate::live : Watcher::Fate::not_judged;
  });
}

void Marker::release_tables() {
  heap_.marks.release_all();
  heap_.postponed.release_all();
}

void Marker::mark_roots(Phases& cycle) {
  flush_mutators();  // catching up marks a mutator's stack
  const std::vector<RootTable::Block*> blocks = roots_.blocks_to_mark();
  const std::vector<Page*> granules = heap_.remembered.granules_to_drain();
  Dealer block_dealer(blocks.size());
  Dealer granule_dealer(granules.size());
  cycle.in_parallel([&] {
    Tracer<Generation::young> tracer(heap_, *references_[Generation::young]);
    block_dealer.deal([&](std::size_t i) { tracer.scan_roots(*blocks[i]); });
    granule_dealer.deal([&](std::size_t i) { tracer.scan_remembered(*granules[i]); });
    tracer.drain([] { return false; });
  });
}

void Marker::drain(Phases& cycle) {
  const Generation generation = cycle.generation;
  while (!heap_.marks.queue(generation).is_empty() || references_[generation]->queue_final_referents()) {
    cycle.in_parallel([&] { trace(generation, [&] { return cycle.should_yield(); }); });
    cycle.yield_if_due();
  }
}

void Marker::trace(Generation generation, support::FunctionRef<bool()> should_stop) {
  if (generation == Generation::young)
    return Tracer<Generation::young>(heap_, *references_[generation]).drain(should_stop);
  Tracer<Generation::old>(heap_, *references_[generation]).drain(should_stop);
}

void Marker::flush_mutators() {
  binding_.handshake([&](Mutator& mutator) { heap_.marks.flush(marked_by(mutator)); });
}

bool Marker::try_to_end(Generation generation, support::Seconds budget) {
  Marks& marks = heap_.marks;
  binding_.for_each_mutator([&](Mutator& mutator) { marks.flush(marked_by(mutator)); });
  if (!marks.queue(generation).is_empty()) {
    const support::Seconds deadline = support::uptime() + budget;
    trace(generation, [&] { return support::uptime() >= deadline; });
    if (!marks.queue(generation).is_empty()) return false;
  }
  References& references = *references_[generation];
  if (references.queue_final_referents()) return false;
  marks.end(generation);
  // A young cycle that has discovered nothing has doomed nothing that anyone can read.
  resurrection_.set(generation, generation == Generation::old || references.has_more_to_clear());
  return true;
}

}  // namespace gc::concurrent
