/// What every kind of log line adds to: the run, its clock, and its memory between the moments that a log gives.
#pragma once

#include "lab/run/run.h"

namespace lab {

/// The heap before and after a cycle, in MiB.
struct Change {
  double before;
  double after;
  double duration;
};

class LogHistory {
public:
  /// `first_time` is empty if the log has no times.
  explicit LogHistory(std::optional<double> first_time);

  /// The log holds the start of its process, when the heap was empty.
  void start_with_process();
  void set_initial_capacity(double mib) { initial_capacity_ = mib; }
  void set_time(double time) { now_ = std::max(now_, time); }
  double now() const { return now_; }

  /// One that has just ended. Fills in its times and sizes.
  void add_cycle(CycleRecord cycle, Change change);
  void forget_young() { live_[0] = 0; }
  /// Only its sizes, for a pause that is no cycle.
  void add_used(const CycleRecord& cycle);
  /// The heap has grown or shrunk to this since its last reading.
  void add_capacity(double mib);
  /// The heap has been resized just now.
  void resize(double mib);
  void add_uncommitted(double mib);
  void add_heap_at_exit(double used, double capacity);
  /// Each level holds from its last reading to the end of the log.
  void finish();

  Run run;

private:
  bool has_times_;
  double now_;
  std::optional<double> initial_capacity_;
  std::optional<Point> last_end_;  ///< of a cycle, with the memory used then
  std::array<double, 2> live_{};   ///< young and old
};

}  // namespace lab
