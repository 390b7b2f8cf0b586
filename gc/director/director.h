/// Decides when to collect. The collector reports what happens and carries out every Decision that it gets back:
///
///   every kTickInterval, and when woken    decide(Event::tick, reading)
///   a mutator claims a page                if (allocated(now, bytes)) soon: decide(Event::allocation_sample, reading)
///   that page is a large object            decide(Event::large_allocation, reading)
///   the program says that it is idle       decide(Event::idle_hint, reading)
///   a thread stalls                        decide(Event::stall, reading), after requesting its own collection
///   each cycle of either generation        cycle_started, mark_ended, cycle_ended
///
/// Carrying out means: request the collection in `collect`, if any, so that the very next Reading shows it busy;
/// give back `uncommit` bytes; and keep allocation to `pace`. Stalls, System.gc() and OutOfMemoryError are the
/// collector's own business, but their cycles are reported like any other. An old cycle lasts until its pages have
/// moved, and the young cycle that moves them is reported as part of the major.
///
/// The director logs its reasons under `gc+director`. Whatever makes a policy or a decision may throw PolicyError.
/// Threads: it reads no clock and takes no lock. Make all calls, and take their Readings, under one lock.
#pragma once

#include <memory>

#include "gc/director/heuristics.h"
#include "gc/director/observer.h"
#include "gc/director/statistics.h"

namespace gc::director {

namespace trace {
class Writer;
}

inline constexpr Seconds kTickInterval = 10ms;

class Director {
public:
  /// With the policies and the trace that the flags ask for. `cpu_source` is that of the readings to come.
  Director(const HeapConfig& config, Bytes soft_max_heap, std::string_view cpu_source = "process");
  Director(const HeapConfig& config, Bytes soft_max_heap, Policies policies, std::string_view cpu_source = "process");
  ~Director();

  /// Heuristics::decide says which outputs are filled in.
  [[nodiscard]] Decision decide(Event event, const Reading& reading);

  /// For mutators' pages, not the collector's. True if the allocation rate has a new sample to decide on.
  bool allocated(Seconds now, Bytes bytes) { return statistics_.allocated(now, bytes); }

  Bytes bytes_until_sample() const { return statistics_.bytes_until_sample(); }

  void cycle_started(const CycleStart& start, const Reading& reading) { statistics_.cycle_started(start, reading); }
  [[nodiscard]] Decision mark_ended(Generation generation, const MarkResult& result, const Reading& reading);
  [[nodiscard]] Decision cycle_ended(Generation generation, const CycleResult& result, const Reading& reading);

  // These decide nothing, and only reach the observers.
  void phase_ended(const Phase& phase);
  void pages_counted(const PageCensus& census);
  void delayed(const Delay& delay);

  /// The observer must outlive the director's last report.
  void add_observer(Observer& observer) { observers_.push_back(&observer); }
  /// As of the last decision.
  Bytes target() const { return target_; }
  bool is_observed() const { return !observers_.empty(); }
  /// Ends the trace as that of a whole run. Later decisions are not recorded.
  void finish(Seconds now);

private:
  void close_trace();
  Director(const HeapConfig& config, Bytes soft_max_heap, const Selection& selection, std::string_view cpu_source);

  Statistics statistics_;
  Heuristics heuristics_;
  Bytes target_;
  std::unique_ptr<trace::Writer> trace_;
  std::vector<Observer*> observers_;  ///< the trace among them
};

/// Watches the CPU source that the flags ask for. If the system lacks it, warns which is used instead.
support::MachineMonitor monitor_from_flags();

}  // namespace gc::director
