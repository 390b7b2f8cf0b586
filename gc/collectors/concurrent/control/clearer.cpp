#include "gc/collectors/concurrent/control/clearer.h"

namespace gc::concurrent {

void Clearer::process_references(Phases& cycle) {
  References::Report report;
  const support::Seconds start = cycle.own_time();
  cycle.concurrent("Concurrent Process Non-Strong", [&] {
    if (resurrection_.is_raised(cycle.generation)) clear_and_unblock(cycle);
    report = references_[cycle.generation]->publish();
  });
  cycle.result.references.time = cycle.own_time() - start;
  breakpoints_.reach(Breakpoint::published, cycle.generation);
  report.counts.report(cycle.log_prefix, report.native_bytes, cycle.result);
}

void Clearer::clear_and_unblock(Phases& cycle) {
  const Generation generation = cycle.generation;
  References& references = *references_[generation];
  do {
    cycle.yield_if_due();
    cycle.in_parallel([&] {
      while (references.clear_some() && !cycle.should_yield()) {
      }
    });
  } while (references.has_more_to_clear());
  references.retire_final_references();
  const bool cleared_roots = generation == Generation::old && references.clear_weak_roots(roots_);
  breakpoints_.reach(Breakpoint::clearing_ended, generation);

  // A barrier may have read a slot just before it was cleared. It must still find the object doomed.
  binding_.handshake([](Mutator&) {});
  resurrection_.set(generation, false);
  // Another may just have seen the block, and be about to read a mark that selection is going to erase.
  binding_.handshake([](Mutator&) {});
  breakpoints_.reach(Breakpoint::unblocked, generation);
  if (!cleared_roots) return;
  binding_.weak_roots_cleared();
  roots_.delete_empty_blocks();
}

}  // namespace gc::concurrent
