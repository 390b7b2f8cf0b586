/// Chooses the gap between samples: as short as a budget of time allows, but no shorter than the estimates need.
///
/// A fixed gap would cost too much in a program that allocates fast or has deep stacks, and would leave a slow one with
/// too few samples. Threads: one at a time.
#pragma once

#include <algorithm>
#include <cstddef>

#include "support/function_ref.h"
#include "support/units.h"

namespace runtime {

class SamplingPace {
public:
  /// The collector's work on the samples comes on top, and the two must stay under 3%.
  static constexpr double kBudget = 0.01;
  /// With this many, a site of 5% has a standard error of 3.5%.
  static constexpr double kEnoughSamples = 16384;

  std::size_t interval() const { return std::size_t(interval_); }

  /// A sample that stands for `weight` bytes took `cost`. `lap` gives the program's time since it was last called.
  void sampled(double weight, support::Seconds cost, support::FunctionRef<support::Seconds()> lap) {
    allocated_ += weight;
    spent_ += std::min(cost, kLongestSample);
    if (++samples_ % kSamplesPerRound != 0) return;
    const double change = std::clamp(spent_ / std::max(lap(), spent_) / kBudget, 0.5, 2.0);
    interval_ = std::max({interval_ * change, allocated_ / kEnoughSamples, kShortestInterval});
    spent_ = {};
  }

private:
  static constexpr double kShortestInterval = 16 << 10;
  static constexpr std::size_t kSamplesPerRound = 32;
  /// Any longer, and the thread has probably lost its processor meanwhile.
  static constexpr support::Seconds kLongestSample = std::chrono::microseconds(200);

  double interval_ = 4 * kShortestInterval;
  double allocated_ = 0;
  std::size_t samples_ = 0;
  support::Seconds spent_{};
};

}  // namespace runtime
