#pragma once

#include "gc/director/selection.h"
#include "lab/run/run.h"

namespace lab {

/// Turns a director's reports, from a trace or a simulation, into a Run.
class Recorder final : public gc::director::Observer {
public:
  /// Without `keeps_details`, only the totals are worked out. If the run's delays are known, its stalls are among them.
  Recorder(Run& run, bool keeps_details) : run_(run), keeps_details_(keeps_details) {}

  void decided(const gc::director::Snapshot& snapshot, const gc::director::Decision& decision) override;
  void phase_ended(const gc::director::Phase& phase) override;
  void pages_counted(const gc::director::PageCensus& census) override;
  void delayed(const gc::director::Delay& delay) override;
  /// After the last report.
  void finish();

private:
  /// The totals that rates are worked out from.
  struct Counters {
    double time = 0;
    double allocated = 0;
    double gc_cpu = 0;
    double process_cpu = 0;
    double stall_time = 0;
    double paced_time = 0;
    double pause_time = 0;
  };

  void advance_to(const Counters& next);
  void add_series(const gc::director::Snapshot& snapshot, const gc::director::Decision& decision);
  void add_cycle(const gc::director::Snapshot& snapshot);
  void add_unfinished_cycles();
  void end_stall();
  CycleRecord& running(gc::director::Generation generation) { return running_[generation]; }

  Run& run_;
  bool keeps_details_;
  gc::director::PerGeneration<CycleRecord> running_;
  gc::director::PerGeneration<std::optional<double>> running_since_;
  bool is_in_major_ = false;
  /// The last decision to start a minor, and a major.
  std::array<std::pair<std::string, std::vector<std::string>>, 2> cause_and_why_;
  Counters latest_;
  Counters outside_window_;
  Counters at_last_rates_;
  double stalled_ = 0;  ///< in the stall that is under way
  std::size_t script_series_ = 0;
};

/// `policy oppzgc, sizing g1`
std::string describe(const gc::director::Selection& selection);

}  // namespace lab
