/// A sweep's results as an evaluation sees them: each candidate on each program in each heap, once in every round.
///
/// The rounds are the samples. Only whole ones count, and a case counts only if it succeeded in all of them.
#pragma once

#include "lab/evaluate/confidence.h"
#include "lab/sweep/comparison.h"

namespace lab {

/// A program in a heap of some multiple of its minimum.
struct Case {
  std::size_t program;
  std::size_t heap;
};
using Cases = std::vector<Case>;
/// Each program counts alike in a mean, however many of its heaps ran.
std::vector<double> weights_of(const Cases& cases);

class Grid {
public:
  /// Throws Error unless the sweep is an evaluation's.
  Grid(const Sweep& sweep, const Comparison& comparison);

  const Plan& plan() const { return plan_; }
  /// The user's configurations, of which the first is the baseline.
  const Words& candidates() const { return candidates_; }
  const Words& programs() const { return programs_; }
  const std::vector<double>& multiples() const { return multiples_; }
  std::size_t rounds() const { return rounds_; }
  /// The one nearest to twice the minimum, at which DaCapo characterises its programs.
  std::size_t modest_heap() const;

  /// One for each round, or none if any failed.
  std::vector<const Result*> results(std::size_t candidate, Case where) const;
  /// NaN unless every round has the metric.
  double median(std::size_t candidate, Case where, const std::string& metric) const;
  /// For each round, the weighted geometric mean. Empty unless all are positive.
  std::vector<double> by_round(std::size_t candidate, const Cases& cases, const std::string& metric) const;

  /// Those that ran under every candidate that ran any, so that all means are of the same work.
  Cases common_cases() const;
  bool has_run_any(std::size_t candidate) const;

private:
  Cases all_cases() const;

  const Plan& plan_;
  const Comparison& comparison_;
  Words candidates_;
  Words programs_;
  std::vector<double> multiples_;
  std::size_t rounds_;
};

}  // namespace lab
