#include "lab/run/utilisation.h"

namespace lab {
namespace {

constexpr double kShortestWindow = 1e-3;
constexpr double kWindowsPerDecade = 22;

Curve curve_of(std::span<const Interval> intervals, const Run& run) {
  const HeldTime held(intervals, run.start, run.end);
  Curve curve;
  do {
    curve.push_back(held.minimum_utilisation(curve_window_s(curve.size())));
  } while (curve_window_s(curve.size() - 1) < run.end - run.start);
  return curve;
}

}  // namespace

HeldTime::HeldTime(std::span<const Interval> intervals, double start, double end) : start_(start), end_(end) {
  std::vector<std::pair<double, double>> sorted;
  for (const Interval& one : intervals)
    sorted.emplace_back(std::max(one.time - one.duration, start), std::min(one.time, end));
  std::ranges::sort(sorted);
  for (const auto& [from, to] : sorted) {
    if (to <= from) continue;
    if (!stretches_.empty() && from <= stretches_.back().end) {
      stretches_.back().end = std::max(stretches_.back().end, to);
    } else {
      stretches_.push_back({from, to, held_until(from)});
    }
  }
}

double HeldTime::held_until(double time) const {
  const auto next = std::ranges::upper_bound(stretches_, time, {}, &Stretch::start);
  if (next == stretches_.begin()) return 0;
  const Stretch& last = *std::prev(next);
  return last.held_before + std::min(time, last.end) - last.start;
}

double HeldTime::minimum_utilisation(double length) const {
  length = std::min(length, end_ - start_);
  double most = 0;
  // Any window can slide, without gain to the program, until it starts with a stretch or ends with the run.
  for (const Stretch& stretch : stretches_) {
    const double from = std::min(stretch.start, end_ - length);
    most = std::max(most, held_until(from + length) - held_until(from));
  }
  return std::max(0.0, 1 - most / length);
}

double curve_window_s(std::size_t index) {
  return kShortestWindow * std::pow(10, static_cast<double>(index) / kWindowsPerDecade);
}

Curve bounded(Curve curve) {
  for (std::size_t i = curve.size(); i > 1; --i) curve[i - 2] = std::min(curve[i - 2], curve[i - 1]);
  return curve;
}

std::map<std::string, Curve> utilisation_curves(const Run& run) {
  if (!run.pauses.is_known || !run.has_times || !std::isnormal(run.end - run.start) || run.end < run.start) return {};
  const std::vector<Interval>& pauses = run.pauses.in_window;
  std::map<std::string, std::vector<Interval>> by_thread;
  // Each is named `THREAD (KIND)`.
  for (const Interval& delay : (run.delays.is_known ? run.delays : run.stalls).in_window)
    by_thread[delay.name.substr(0, delay.name.rfind(" ("))].push_back(delay);

  const Curve of_pauses = curve_of(pauses, run);
  Curve worst = of_pauses;
  for (auto& [thread, intervals] : by_thread) {
    intervals.insert(intervals.end(), pauses.begin(), pauses.end());
    std::ranges::transform(worst, curve_of(intervals, run), worst.begin(), std::ranges::min);
  }
  return {{"pauses", of_pauses}, {"delays", worst}};
}

}  // namespace lab
