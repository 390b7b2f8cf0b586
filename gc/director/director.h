/// Decides when to collect. The collector reports what happens and carries out every Decision that it gets back:
///
///   every kTickInterval, and when woken    decide(Event::tick, reading)
///   a mutator claims a page                if (allocated(now, bytes)) soon: decide(Event::allocation_sample, reading)
///   a thread stalls                        decide(Event::stall, reading), after requesting its own collection
///   each cycle of either generation        cycle_started, mark_ended, cycle_ended
///
/// Carrying out means: request the collection in `collect`, if any, so that the very next Reading shows it busy; and
/// give back `uncommit` bytes. Stalls, System.gc() and OutOfMemoryError are the collector's own business, but their
/// cycles are reported like any other. An old cycle lasts until its pages have moved, and the young cycle that moves
/// them is reported as part of the major.
///
/// The director logs its reasons under `gc+director`, and declares the flags in zgc/options.cpp and policies/.
/// Threads: it reads no clock and takes no lock. Make all calls, and take their Readings, under one lock.
#pragma once

#include <memory>

#include "gc/director/policy.h"
#include "gc/director/statistics.h"
#include "gc/director/zgc/options.h"
#include "gc/director/zgc/uncommit.h"

namespace gc::director {

inline constexpr Seconds kTickInterval = 10ms;

class Director {
public:
  /// With the policy that the flags choose.
  Director(const HeapConfig& config, Bytes soft_max_heap);
  Director(const HeapConfig& config, Bytes soft_max_heap, std::unique_ptr<Policy> policy);

  /// `uncommit` is always filled in, and `workers` whenever a collection is to start.
  [[nodiscard]] Decision decide(Event event, const Reading& reading);

  /// For mutators' pages, not the collector's. True if the allocation rate has a new sample to decide on.
  bool allocated(Seconds now, Bytes bytes) { return statistics_.allocated(now, bytes); }

  void cycle_started(const CycleStart& start, const Reading& reading) { statistics_.cycle_started(start, reading); }
  /// Only if the collector follows the advice to resize a running cycle.
  void workers_resized(Generation generation, int workers) { statistics_.workers_resized(generation, workers); }
  /// `relocation_limit` is filled in, and for the young generation `tenuring_threshold`.
  [[nodiscard]] Decision mark_ended(Generation generation, const MarkResult& result, const Reading& reading);
  [[nodiscard]] Decision cycle_ended(Generation generation, const CycleResult& result, const Reading& reading);

private:
  void fill_in_as_zgc(Decision& decision, const Snapshot& snapshot);

  zgc::Options zgc_options_;
  Statistics statistics_;
  zgc::Uncommitter uncommitter_;
  std::unique_ptr<Policy> policy_;
};

}  // namespace gc::director
