#include "lab/sweep/statistics.h"

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

constexpr double kConfidence = 0.95;

/// The chance that exactly `below` of `count` samples are under the true median.
double chance_of(std::size_t below, std::size_t count) {
  const auto log_factorial = [](std::size_t n) { return std::lgamma(static_cast<double>(n) + 1); };
  return std::exp(log_factorial(count) - log_factorial(below) - log_factorial(count - below) -
                  static_cast<double>(count) * std::log(2));
}

}  // namespace

Estimate estimate_median(std::vector<double> samples) {
  const std::size_t count = samples.size();
  if (count == 0) return {0, NAN, NAN, NAN, NAN, NAN, NAN};
  std::sort(samples.begin(), samples.end());

  std::size_t dropped = 0;  // at each end
  double confidence = 1 - 2 * chance_of(0, count);
  while (confidence - 2 * chance_of(std::min(dropped + 1, count), count) >= kConfidence)
    confidence -= 2 * chance_of(++dropped, count);
  return {.count = count,
          .median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
          .low = samples[dropped],
          .high = samples[count - 1 - dropped],
          .confidence = std::max(0.0, confidence),
          .least = samples.front(),
          .most = samples.back()};
}

double percentile(std::span<const double> sorted, double percent) {
  // Without the allowance, 99.9% of 1000 would round up to 1000.
  const double rank = std::ceil(static_cast<double>(sorted.size()) * percent / 100 - 1e-9);
  return sorted[static_cast<std::size_t>(std::max(rank, 1.0)) - 1];
}

double geometric_mean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value > 0 ? std::log(value) : NAN;
  return std::exp(sum / static_cast<double>(values.size()));
}

double distilled_cost(const std::vector<std::vector<SplitCost>>& by_configuration) {
  double least = INFINITY;
  for (const std::vector<SplitCost>& runs : by_configuration) {
    std::vector<double> rests(runs.size());
    std::ranges::transform(runs, rests.begin(), [](SplitCost cost) { return cost.total - cost.collector; });
    least = std::fmin(least, estimate_median(std::move(rests)).median);
  }
  return least;
}

bool is_unbeaten(CostPair own, std::span<const CostPair> all) {
  const auto beats = [&](CostPair other) {
    return other.first <= own.first && other.second <= own.second && other != own;
  };
  return !std::isnan(own.first + own.second) && std::ranges::none_of(all, beats);
}

}  // namespace lab
