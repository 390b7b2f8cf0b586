#include "lab/figure/ruler.h"

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

/// 1, 2 or 5 times a power of ten, so that about five steps cover `range`.
double step_for(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  for (const double factor : {1, 2, 5})
    if (range / (factor * power) <= 6) return factor * power;
  return 10 * power;
}

}  // namespace

Ruler::Ruler(Scale scale, std::vector<double> values) : is_logarithmic_(scale == Scale::logarithmic) {
  if (scale == Scale::from_zero) values.push_back(0);
  if (scale == Scale::from_one || values.empty()) values.push_back(1);
  const auto [least, most] = std::ranges::minmax(values);
  is_logarithmic_ ? mark_decades(least, most) : mark_evenly(least, most);
}

void Ruler::mark_evenly(double least, double most) {
  if (!std::isnormal(most - least) || most - least < 1e-6 * most) most = least + std::max(1.0, std::abs(least) / 10);
  const double step = step_for(most - least);
  const double first = std::floor(least / step);
  const int steps = static_cast<int>(std::ceil(most / step) - first);
  for (int i = 0; i <= steps; ++i) ticks_.push_back((first + i) * step);
}

void Ruler::mark_decades(double least, double most) {
  const std::vector<double> factors = most > 100 * least ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
  for (int decade = static_cast<int>(std::floor(std::log10(least)));; ++decade) {
    for (const double factor : factors) {
      const double tick = factor * std::pow(10, decade);
      if (tick <= least) ticks_.clear();
      ticks_.push_back(tick);
      if (tick >= most && ticks_.size() > 1) return;
    }
  }
}

double Ruler::place_of(double value) const {
  if (is_logarithmic_) return std::log(value / ticks_.front()) / std::log(ticks_.back() / ticks_.front());
  return (value - ticks_.front()) / (ticks_.back() - ticks_.front());
}

}  // namespace lab
