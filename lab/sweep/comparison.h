/// A sweep's results, and what follows from them. A failed run counts in no figure.
#pragma once

#include "lab/sweep/statistics.h"
#include "lab/sweep/sweep.h"

namespace lab {

class Comparison {
public:
  struct Entry {
    Job job;
    Result result;
  };

  /// A run without a result has failed.
  explicit Comparison(const Sweep& sweep);

  const std::vector<Entry>& entries() const { return entries_; }
  /// Their places among those, round by round.
  const std::vector<std::size_t>& entries_of(std::size_t configuration, std::size_t program) const {
    return entries_by_pair_[program * configurations_ + configuration];
  }
  /// Those that any run has, the most general first.
  const std::vector<std::string>& metrics() const { return metrics_; }
  /// Resident memory, or in the simulator the committed heap.
  std::string memory_metric() const;

  std::size_t failures(std::size_t configuration, std::size_t program) const;
  Estimate estimate(std::size_t configuration, std::size_t program, const std::string& metric) const;
  /// Those that ran under every configuration that ran any. Means are over these, so that they can be compared.
  const std::vector<std::size_t>& common_programs() const { return common_programs_; }
  /// The first configuration under which any program ran.
  std::size_t baseline() const { return baseline_; }
  /// Of the common programs' medians. NaN unless each has a positive one.
  double geomean(std::size_t configuration, const std::string& metric) const;
  double normalised(std::size_t configuration, const std::string& metric) const {
    return geomean(configuration, metric) / geomean(baseline_, metric);
  }
  /// No other configuration needs both less memory and less CPU time.
  bool is_on_frontier(std::size_t configuration) const { return is_on_frontier_[configuration]; }

private:
  bool has_run(std::size_t configuration, std::size_t program) const {
    return failures(configuration, program) < entries_of(configuration, program).size();
  }
  void add_overhead(const std::string& name, const std::string& total, const std::string& collectors, double scale);
  void find_common_programs(const Method& method);
  void list_metrics();
  void find_frontier();

  std::size_t configurations_;
  std::size_t programs_;
  bool is_simulated_;
  std::vector<Entry> entries_;
  std::vector<std::vector<std::size_t>> entries_by_pair_;
  std::vector<std::string> metrics_;
  std::vector<std::string> vms_;  ///< by configuration
  std::vector<std::size_t> common_programs_;
  std::size_t baseline_ = 0;
  std::vector<bool> is_on_frontier_;
};

/// `1.52 (1.48-1.60)`
std::string interval_text(const Estimate& estimate);
/// Writes the CSV files and the page into the sweep's folder.
void write_results(const Sweep& sweep, const Comparison& comparison);
/// The main figures, as Markdown.
std::string results_text(const Sweep& sweep, const Comparison& comparison);
/// What failures have changed about the means, if anything.
std::string means_note(const Sweep& sweep, const Comparison& comparison);
/// A line for each failed run.
std::string failures_text(const Sweep& sweep, const Comparison& comparison);

}  // namespace lab
