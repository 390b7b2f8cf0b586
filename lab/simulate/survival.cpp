#include "lab/simulate/survival.h"

#include <algorithm>

namespace lab {
namespace {

using gc::director::kAges;

/// More would only make the search slow.
constexpr std::size_t kCyclesSearched = 1000;
constexpr std::size_t kWindowsTried = 16;
// From a set that outlives a terabyte of allocation to one that is replaced within about 100 MiB.
constexpr double kLeastHazard = 1e-6;
constexpr double kMostHazard = 1e-2;
constexpr double kHazardStep = 1.15;

/// A window shows as bytes that survive eden and are dead a cycle later, along with some long-lived ones.
std::vector<double> window_candidates(std::span<const History::YoungCycle> cycles) {
  std::vector<double> losses;
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    const double next = i + 1 < cycles.size() ? cycles[i + 1].live_by_age[1] : 0;
    losses.push_back(std::max(0.0, cycles[i].live_by_age[0] - next));
  }
  std::ranges::sort(losses);
  std::vector<double> candidates{0};
  for (std::size_t i = 0; i < kWindowsTried; ++i) {
    const double size = losses[i * losses.size() / kWindowsTried];
    candidates.insert(candidates.end(), {size / 2, size});
  }
  return candidates;
}

}  // namespace

Survival::Survival(std::span<const History::YoungCycle> cycles) {
  const auto searched = cycles.first(std::min(cycles.size(), kCyclesSearched));
  double least_error = INFINITY;
  for (const double window : window_candidates(searched)) {
    for (double hazard = 0; hazard < kMostHazard; hazard = std::max(kLeastHazard, hazard * kHazardStep)) {
      if (const double error = follow(searched, window, hazard); error < least_error)
        std::tie(least_error, window_, hazard_) = std::tuple(error, window, hazard);
    }
  }
  follow(cycles, window_, hazard_);
}

double Survival::follow(std::span<const History::YoungCycle> cycles, double window, double hazard) {
  struct Cohort {
    double long_lived;
    double first;  // its positions
    double last;
  };
  std::array<Cohort, kAges> young{};
  double old = 0;
  double error = 0;
  samples_.assign(1, {});
  for (const History::YoungCycle& cycle : cycles) {
    const double before = samples_.back().position;
    const double now = std::max(before, cycle.position);
    const double surviving = std::exp(-hazard * (now - before));
    old *= surviving;
    if (cycle.old_live) error += std::abs(std::exchange(old, *cycle.old_live) - *cycle.old_live);

    young[0] = {0, before, now};
    double total = old;
    for (int age = kAges - 1; age >= 0; --age) {
      Cohort cohort = std::exchange(young[age], {});
      const double in_window = std::max(0.0, cohort.last - std::max(cohort.first, now - window));
      const double found = cycle.live_by_age[age];
      if (age > 0) error += std::abs(cohort.long_lived * surviving + in_window - found);
      total += cohort.long_lived = std::max(0.0, found - in_window);
      if (age < cycle.tenuring_threshold) {
        young[age + 1] = cohort;
      } else {
        old += cohort.long_lived;
      }
    }
    samples_.push_back({now, total});
  }
  return error;
}

/// Between markings, a set that grows keeps at least the pace that it had, and one that shrinks does so evenly.
double Survival::long_lived_at(double position) const {
  const auto next = std::ranges::upper_bound(samples_, position, {}, &Sample::position);
  if (next == samples_.end()) return samples_.back().long_lived;
  const auto slope_up_to = [](auto end) {
    return (end->long_lived - end[-1].long_lived) / (end->position - end[-1].position);
  };
  const auto last = next - 1;
  double slope = slope_up_to(next);
  if (slope > 0 && last != samples_.begin() && last->position > last[-1].position)
    slope = std::max(slope, slope_up_to(last));
  return std::min(last->long_lived + slope * (position - last->position), std::max(last->long_lived, next->long_lived));
}

}  // namespace lab
