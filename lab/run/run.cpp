#include "lab/run/run.h"

#include <cmath>

namespace lab {
namespace {

// A script may invent names without end.
constexpr std::size_t kMostCauses = 100;
constexpr std::size_t kMostSeries = 20;
constexpr std::size_t kMostPhases = 24;
constexpr std::size_t kLongestName = 240;

}  // namespace

void Series::add(double time, double value) {
  if (!std::isfinite(time) || !std::isfinite(value)) return;
  if (last_) {
    time = std::max(time, last_->time);
    add_stretch(*last_, {time, value});
  }
  if (window.holds(time)) peak_ = std::max(peak_, value);
  // A level stretch needs only its ends, and a point now and then in case the run ends on it.
  constexpr double kLongestGap = 0.25;
  const bool is_level = last_ && value == last_->value && time - points.items().back().time < kLongestGap;
  if (!is_level && !is_last_kept_) points.add(*last_);
  last_ = {time, value};
  is_last_kept_ = !is_level;
  if (is_last_kept_) points.add(*last_);
}

void Series::add_stretch(Point from, Point to) {
  const auto at = [&](double time) {
    return Point{time, std::lerp(from.value, to.value, (time - from.time) / (to.time - from.time))};
  };
  if (std::min(to.time, window.end) <= std::max(from.time, window.start)) return;
  const Point first = from.time < window.start ? at(window.start) : from;
  const Point last = to.time > window.end ? at(window.end) : to;
  peak_ = std::max({peak_, first.value, last.value});
  area_ += (last.time - first.time) * (first.value + last.value) / 2;
  span_ += last.time - first.time;
}

void Series::hold_until(double time) {
  if (last_ && time > last_->time) add(time, last_->value);
}

void Delays::add(double end, double duration, std::string_view name) {
  if (!std::isfinite(end + duration)) return;
  is_known = true;
  if (!window.holds(end, duration)) return;
  if (window.keeps_intervals) in_window.push_back({end, duration, clipped(name)});
  ++count;
  total += duration;
  longest = std::max(longest, duration);
  details.add({end, duration, clipped(name)});
}

std::string Run::title() const {
  return (label.empty() ? name : label) + (simulated.empty() ? "" : " (simulated)") +
         (is_cut_short ? " (cut short)" : "");
}

void Run::confine_to(Window part) {
  window = used.window = committed.window = part;
  for (Delays* kind : {&pauses, &stops, &stalls, &paced, &delays}) kind->window = part;
}

void Run::count_collection(bool is_major, std::string_view cause, double time, double duration) {
  if (!window.holds(time, duration)) return;
  ++(is_major ? major_cycles : minor_cycles);
  const std::string kind = is_major ? "major." : "minor.";
  const std::string key = kind + clipped(cause);
  ++causes[causes.size() < kMostCauses || causes.contains(key) ? key : kind + "(others)"];
}

void Run::add_phase(CycleRecord& cycle, std::string_view phase, double time, double length) {
  const auto earlier = std::ranges::find(cycle.phases, clipped(phase), &std::pair<std::string, double>::first);
  if (earlier != cycle.phases.end()) {
    earlier->second += length;
  } else if (cycle.phases.size() < kMostPhases) {
    cycle.phases.emplace_back(clipped(phase), length);
  }
  if (phase.starts_with("Pause")) pauses.add(time, length, phase);
  if (phase == "Concurrent Process Non-Strong" && window.holds(time, length)) totals["non_strong_ms"] += 1000 * length;
}

void Run::add_point(std::string_view series, double time, double value) {
  series = series.substr(0, kLongestName);
  auto found = other_series.find(series);
  if (found == other_series.end()) {
    if (other_series.size() == kMostSeries) return;
    found = other_series.emplace(series, Series{}).first;
  }
  found->second.add(time, value);
}

void Run::raise_total(const std::string& total, double value) {
  double& most = totals.try_emplace(total, value).first->second;
  most = std::max(most, value);
}

void Run::add_unfinished(CycleRecord cycle, double since, double now) {
  unfinished_cycles += window.holds(now, now - since);
  cycle.is_unfinished = true;
  cycle.time = since;
  cycle.end = now;
  cycles.add(std::move(cycle));
}

void Run::note_cut(std::string note) {
  is_cut_short = true;
  notes.push_back(std::move(note) + " The figures are not those of a whole run.");
}

void Run::end_at(double time) {
  end = window.is_whole() ? time : window.end;
  if (!window.is_whole()) start = window.start;
  used.hold_until(end);
  committed.hold_until(end);
}

std::string clipped(std::string_view name) { return std::string(name.substr(0, kLongestName)); }

}  // namespace lab
