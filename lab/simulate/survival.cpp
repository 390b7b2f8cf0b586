#include "lab/simulate/survival.h"

#include <algorithm>
#include <numeric>

#include "lab/simulate/weighted_median.h"

namespace lab {
namespace {

using gc::director::kAges;

/// Objects that outlive this much allocation are long-lived. So are those that were promoted, for all that is known.
constexpr double kHorizon = 256;
/// The set is replaced within a MiB.
constexpr double kMostHazard = 1;
constexpr int kBisections = 40;
/// The window is what dies beyond the hazard, and the hazard follows from the births, so each refines the other.
constexpr int kRefinements = 3;
/// Of the rate at which most of the allocation happened.
constexpr double kLullShare = 0.25;

double usual_rate(std::span<const History::Slice> slices) {
  std::vector<Weighted> rates;
  for (const History::Slice& slice : slices)
    if (slice.duration > 0) rates.push_back({slice.allocated / slice.duration, slice.allocated});
  return weighted_median(rates);
}

}  // namespace

Survival::Survival(const History& history)
    : markings_(history.young_cycles.size() + 1), least_busy_rate_(kLullShare * usual_rate(history.slices)) {
  const std::span cycles = history.young_cycles;
  for (std::size_t i = 0; i < cycles.size(); ++i)
    markings_[i + 1].position = std::max(markings_[i].position, cycles[i].position);
  for (int round = 0; round < kRefinements; ++round) {
    separate_window(cycles);
    follow_long_lived(cycles);
  }
  for (std::size_t i = 0; i < cycles.size(); ++i)
    if (is_busy(history.slices[history.slice_at(cycles[i].start)])) busy_markings_.push_back(markings_[i + 1]);
}

void Survival::separate_window(std::span<const History::YoungCycle> cycles) {
  for (Marking& marking : markings_) marking.window = 0;
  for (std::size_t birth = 0; birth < cycles.size(); ++birth) {
    const std::span later = cycles.subspan(birth);
    const std::span marks = std::span(markings_).subspan(birth + 1);
    // For each age at which the cohort was seen, the share of its long-lived objects that were still alive.
    std::vector<double> surviving{1};
    for (int age = 1; age < std::ssize(later) && age <= later[age - 1].tenuring_threshold; ++age) {
      if (age > 1 && marks[age].position - marks[0].position > kHorizon) break;
      surviving.push_back(surviving.back() *
                          std::exp(-marks[age].hazard * (marks[age].position - marks[age - 1].position)));
    }
    const std::size_t oldest = surviving.size() - 1;
    const double found = later[0].live_by_age[0];
    marks[0].born = oldest > 0 ? std::fmin(found, later[oldest].live_by_age[oldest] / surviving[oldest])
                               : std::max(0.0, found - markings_[birth].window);
    for (std::size_t age = 0; age <= oldest; ++age)
      marks[age].window += std::max(0.0, later[age].live_by_age[age] - marks[0].born * surviving[age]);
  }
}

double Survival::decay(std::size_t first, std::size_t last, double hazard) {
  for (std::size_t i = first + 1; i <= last; ++i) {
    const Marking& before = markings_[i - 1];
    Marking& marking = markings_[i];
    marking.hazard = hazard;
    marking.long_lived = before.long_lived * std::exp(-hazard * (marking.position - before.position)) + marking.born;
  }
  return markings_[last].long_lived;
}

void Survival::follow_long_lived(std::span<const History::YoungCycle> cycles) {
  std::vector<Weighted> hazards;
  std::vector<double> most_long_lived{0};
  std::size_t known = 0;
  double old = 0;  // at most
  for (std::size_t i = 1; i < markings_.size(); ++i) {
    const History::YoungCycle& cycle = cycles[i - 1];
    const auto& live = cycle.live_by_age;
    old = cycle.old_live.value_or(old);
    const double size = std::max(0.0, std::accumulate(live.begin(), live.end(), old) - markings_[i].window);
    most_long_lived.push_back(size);
    if (cycle.old_live || old == 0) {
      double low = 0;
      double high = kMostHazard;
      for (int step = 0; step < kBisections; ++step)
        (decay(known, i, (low + high) / 2) > size ? low : high) = (low + high) / 2;
      decay(known, i, low);
      markings_[i].long_lived = size;
      hazards.push_back({low, markings_[i].position - markings_[std::exchange(known, i)].position});
    }
    old = std::accumulate(live.begin() + cycle.tenuring_threshold, live.end(), old);
  }
  const double usual_hazard = weighted_median(hazards);
  for (std::size_t i = known + 1; i < markings_.size(); ++i)
    markings_[i].long_lived = std::min(decay(i - 1, i, usual_hazard), most_long_lived[i]);
}

Survival::State Survival::at(double position, const History::Slice& slice) const {
  const auto next = std::ranges::upper_bound(markings_, position, {}, &Marking::position);
  return {.position = position,
          .window = window_at(position, is_busy(slice) && !busy_markings_.empty() ? busy_markings_ : markings_),
          .long_lived = long_lived_at(position),
          .hazard = (next == markings_.end() ? markings_.back() : *next).hazard};
}

double Survival::window_at(double position, std::span<const Marking> markings) {
  const auto next = std::ranges::upper_bound(markings, position, {}, &Marking::position);
  if (next == markings.begin()) return next->window;
  const Marking& last = next[-1];
  if (next == markings.end()) return last.window;
  return std::lerp(last.window, next->window, (position - last.position) / (next->position - last.position));
}

/// Between markings, a set that grows keeps at least the pace that it had, and one that shrinks does so evenly.
double Survival::long_lived_at(double position) const {
  const auto next = std::ranges::upper_bound(markings_, position, {}, &Marking::position);
  if (next == markings_.end()) return markings_.back().long_lived;
  const auto slope_up_to = [](auto end) {
    return (end->long_lived - end[-1].long_lived) / (end->position - end[-1].position);
  };
  const auto last = next - 1;
  double slope = slope_up_to(next);
  if (slope > 0 && last != markings_.begin() && last->position > last[-1].position)
    slope = std::max(slope, slope_up_to(last));
  return std::min(last->long_lived + slope * (position - last->position), std::max(last->long_lived, next->long_lived));
}

}  // namespace lab
