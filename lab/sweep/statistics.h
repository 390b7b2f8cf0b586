#pragma once

#include <span>
#include <vector>

namespace lab {

/// A median, with a confidence interval that assumes nothing about the distribution: a pair of the samples themselves.
struct Estimate {
  std::size_t count;
  double median;
  double low;
  double high;
  /// The narrowest interval with at least 0.95. Under six samples there is none, and this is that of their range.
  double confidence;
  double least;
  double most;
};

/// NaN throughout for no samples.
Estimate estimate_median(std::vector<double> samples);
/// By nearest rank.
double percentile(std::span<const double> sorted, double percent);
/// NaN unless all are positive.
double geometric_mean(std::span<const double> values);

/// A run's cost, and the part of it that is plainly the collector's.
struct SplitCost {
  double total;
  double collector;
};
/// What a program would cost at most with no collector: the least, over the configurations, of the median of their
/// runs' other part. Infinite if there is no run.
double distilled_cost(const std::vector<std::vector<SplitCost>>& by_configuration);

using CostPair = std::pair<double, double>;
/// No other has less of one cost without more of the other.
bool is_unbeaten(CostPair own, std::span<const CostPair> all);

}  // namespace lab
