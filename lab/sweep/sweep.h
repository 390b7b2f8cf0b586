/// A sweep is a folder: its plan, and a result for each run that has ended. Nothing else is state, so any process may
/// take up any run, and an interruption loses only the run under way.
///
/// Invariant: every result in the folder came from the inputs whose hashes the plan has.
#pragma once

#include "lab/common/lock.h"
#include "lab/sweep/inputs.h"
#include "lab/sweep/measure.h"

namespace lab {

class Sweep {
public:
  /// Opens the folder's, or with `wanted` starts one if it has none. Throws Error if the folder's has another method,
  /// or another process has it open. Nothing is written before check_inputs().
  Sweep(const fs::path& folder, std::optional<Plan> wanted);
  /// For a process that only reads it, or shares its runs with others and changes nothing else.
  struct Shared {};
  Sweep(const fs::path& folder, Shared);

  const Plan& plan() const { return plan_; }
  const fs::path& folder() const { return folder_; }
  fs::path folder_of(const Job& job) const { return folder_ / fmt::format("runs/{:05}", job.number); }
  /// `Service, GCPolicy=zgc, run 2`
  std::string describe(const Job& job) const;

  std::optional<Result> result(const Job& job) const;
  std::vector<Job> pending() const;

  /// Never lowers the number.
  void extend_to(int runs);
  void set_time_limit(double seconds) { plan_.time_limit_s = seconds; }
  /// Saves the plan with the inputs as they are now. Results that came from others are deleted if `may_forget`, and
  /// otherwise this throws Error. `will_run` says that runs may follow, though none is pending yet.
  void check_inputs(bool may_forget, bool will_run = false);
  void forget_failures() const;
  /// Those that an evaluation writes. A user's own files among them stay.
  void remove_figures() const;
  /// For each program that has none yet, under the first configuration. Also sizes the heaps that are never collected.
  void find_minimum_heaps();
  /// One after the other, showing progress on standard error. Throws Error if an input changes meanwhile.
  void run(const std::vector<Job>& jobs);

private:
  /// What changed inputs leave of the results.
  struct Stale {
    Changes changes;
    std::vector<Job> jobs;
    std::set<std::string> minimum_heaps;  ///< the programs' names
  };

  void resume_as(Plan wanted);
  Stale find_stale(Hashes& now);
  Changes changes_for(const Job& job, Hashes& now);
  bool has_result(const Job& job) const;
  Result measure_with_inputs(const Job& job, const fs::path& folder, std::size_t heap_mb);
  void compile_collector(const Job& job);
  void find_minimum_heap(std::size_t program);
  void find_uncollected_heap(const Job& job);
  void save() const;
  std::size_t heap_mb(const Job& job) const;

  fs::path folder_;
  std::optional<FolderLock> lock_;
  Plan plan_;
  std::set<std::string> vms_of_other_version_;
  std::set<Words> compiled_;  ///< each VM, with its flag
  Hasher hasher_;
};

/// `about 4 min left`, if `done` of `all` took `elapsed`.
std::string time_left(support::Seconds elapsed, std::size_t done, std::size_t all);

}  // namespace lab
