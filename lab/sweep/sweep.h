/// A sweep is a folder: its plan, and a result for each run that has ended. Nothing else is state, so any process may
/// take up any run, and an interruption loses only the run under way.
#pragma once

#include "lab/sweep/measure.h"

namespace lab {

class Sweep {
public:
  /// Starts one, or resumes the folder's if that has the same method. Throws Error otherwise.
  Sweep(const fs::path& folder, Plan plan);
  /// Opens the folder's.
  explicit Sweep(const fs::path& folder);

  const Plan& plan() const { return plan_; }
  const fs::path& folder() const { return folder_; }
  fs::path folder_of(const Job& job) const { return folder_ / fmt::format("runs/{:05}", job.number); }
  /// `Service, GCPolicy=zgc, run 2`
  std::string describe(const Job& job) const;

  std::optional<Result> result(const Job& job) const;
  std::vector<Job> pending() const;

  /// Never lowers the number.
  void extend_to(int runs);
  void set_time_limit(double seconds);
  void forget_failures() const;
  /// For each program that has none yet, under the first configuration.
  void find_minimum_heaps();
  /// One after the other, showing progress on standard error.
  void run(const std::vector<Job>& jobs) const;

private:
  void save() const;
  std::size_t heap_mb(const Job& job) const;
  std::size_t minimum_heap_mb(std::size_t program) const;

  fs::path folder_;
  Plan plan_;
};

/// `about 4 min left`, if `done` of `all` took `elapsed`.
std::string time_left(support::Seconds elapsed, std::size_t done, std::size_t all);

}  // namespace lab
