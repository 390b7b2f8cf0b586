#pragma once

#include "gc/director/allocation_rate.h"
#include "gc/director/collector_flags.h"
#include "gc/director/idle_cores.h"
#include "gc/director/snapshot.h"

namespace gc::director {

/// Folds the collector's reports into the snapshot. director.h says when each is due.
class Statistics {
public:
  Statistics(const HeapConfig& config, Bytes soft_max_heap, Seconds idle_window);

  /// True if these bytes completed a sample of the allocation rate.
  bool allocated(Seconds now, Bytes bytes);
  Bytes bytes_until_sample() const { return allocation_rate_.until_sample(snapshot_.target); }
  void cycle_started(const CycleStart& start, const Reading& reading);
  void mark_ended(Generation generation, const MarkResult& result, const Reading& reading);
  void cycle_ended(Generation generation, const CycleResult& result, const Reading& reading);

  /// Valid until the next call. Its target is for Heuristics to keep.
  Snapshot& snapshot(Event event, const Reading& reading);

private:
  Cycle& running_cycle(Generation generation) { return running_[generation]; }

  /// Then an old cycle collects the whole heap.
  const bool stops_the_world_ = collector_stops_the_world();
  Snapshot snapshot_;
  /// Their amounts hold the totals at the start, until they end.
  PerGeneration<Cycle> running_;
  AllocationRateSampler allocation_rate_;
  IdleCores idle_cores_;
};

}  // namespace gc::director
