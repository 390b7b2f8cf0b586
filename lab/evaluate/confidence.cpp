#include "lab/evaluate/confidence.h"

#include <cmath>
#include <numbers>

#include "lab/sweep/statistics.h"

namespace lab {
namespace {

/// The chance that |t| is under sqrt(degrees) * tan(angle), which for whole degrees is a finite series in cos(angle).
double chance_within(double angle, std::size_t degrees) {
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;
  for (std::size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  sum *= std::sin(angle);
  return is_odd ? (angle + sum) * 2 / std::numbers::pi : sum;
}

}  // namespace

double student_t(double confidence, std::size_t degrees_of_freedom) {
  constexpr int kHalvings = 50;
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (chance_within(middle, degrees_of_freedom) < confidence ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(high);
}

Mean geometric_interval(std::span<const double> samples, double confidence) {
  return geometric_interval(std::vector<Stratum>{{1, {samples.begin(), samples.end()}}}, confidence);
}

Mean geometric_interval(std::span<const Stratum> strata, double confidence) {
  const std::size_t count = strata.front().samples.size();
  const auto size = static_cast<double>(count);
  double mean = 1;
  double variance = 0;
  double squared_variances = 0;
  for (const auto& [weight, samples] : strata) {
    const double own = geometric_mean(samples);
    double squares = 0;
    for (const double sample : samples) squares += std::pow(weight * std::log(sample / own), 2);
    mean *= std::pow(own, weight);
    variance += squares;
    squared_variances += squares * squares;
  }
  if (count < 2) return {count, mean, NAN, NAN};
  const double like_strata = squared_variances > 0 ? variance * variance / squared_variances : 1;
  const double t = student_t(confidence, static_cast<std::size_t>(like_strata * (size - 1) + 1e-9));
  const double factor = std::exp(t * std::sqrt(variance / (size * (size - 1))));
  return {count, mean, mean / factor, mean * factor};
}

}  // namespace lab
