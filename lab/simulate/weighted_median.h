#pragma once

#include <algorithm>
#include <vector>

namespace lab {

struct Weighted {
  double value;
  double weight;
};

/// 0 if there is no weight.
inline double weighted_median(std::vector<Weighted> samples) {
  std::ranges::sort(samples, {}, &Weighted::value);
  double half = 0;
  for (const Weighted& sample : samples) half += sample.weight / 2;
  for (const Weighted& sample : samples)
    if (sample.weight > 0 && (half -= sample.weight) <= 0) return sample.value;
  return 0;
}

}  // namespace lab
