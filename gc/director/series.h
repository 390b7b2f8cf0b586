#pragma once

#include <cmath>

namespace gc::director {

/// The standard normal value that one sample in a thousand exceeds, on either side. ZGC's measure of "unlikely".
inline constexpr double kOneInAThousand = 3.290527;

/// A mean and variance that forget old samples. By default each new one counts for more than all the earlier ones.
struct DecayingSeries {
  static constexpr double kWeight = 0.7;  // ZGC's

  int count = 0;
  double mean = 0;
  double variance = 0;

  void add(double sample, double weight = kWeight) {
    if (count++ == 0) weight = 1;
    const double difference = sample - mean;
    mean += weight * difference;
    variance = (1 - weight) * (variance + weight * difference * difference);
  }

  /// A value that the next sample is unlikely to exceed.
  double bound() const { return mean + kOneInAThousand * std::sqrt(variance); }
};

}  // namespace gc::director
