#include "lab/log/history.h"

namespace lab {
namespace {

/// A log gives times and durations to the millisecond.
constexpr double kRounding = 0.002;

}  // namespace

LogHistory::LogHistory(std::optional<double> first_time)
    : has_times_(first_time.has_value()), now_(first_time.value_or(0)) {
  run.source = "log";
  run.start = now_;
}

void LogHistory::start_with_process() {
  run.start = 0;
  last_end_ = {0, 0};
}

void LogHistory::add_cycle(CycleRecord cycle, Change change) {
  if (!has_times_) now_ += change.duration;
  cycle.time = now_ - change.duration;
  cycle.end = now_;
  cycle.used_before = change.before;
  cycle.used_after = change.after;
  if (!last_end_) run.start = std::min(run.start, cycle.time);
  add_used(cycle);
  if (cycle.facts.contains("live_mb")) {
    live_[cycle.generation == "old"] = cycle.facts.at("live_mb");
    run.add_point("live", cycle.end, live_[0] + live_[1]);
  }
  run.cycles.add(std::move(cycle));
}

void LogHistory::add_used(const CycleRecord& cycle) {
  const auto high = cycle.facts.find("high_mb");
  if (run.window.holds(cycle.end, cycle.end - cycle.time))
    run.raise_total("peak_used_mb", std::max(cycle.used_before, high != cycle.facts.end() ? high->second : 0));
  if (last_end_ && !run.used.last()) run.used.add(last_end_->time, last_end_->value);

  // A cycle that began before the last one ended has had minors within it, and they are in the series already.
  if (const double gap = last_end_ ? cycle.time - last_end_->time : 0; gap > -kRounding) {
    run.used.add(cycle.time, cycle.used_before);
    if (high != cycle.facts.end()) run.used.add((cycle.time + cycle.end) / 2, high->second);
    if (gap > 5 * kRounding)
      run.add_point("allocation rate", cycle.time, std::max(0.0, cycle.used_before - last_end_->value) / gap);
  }
  run.used.add(cycle.end, cycle.used_after);
  last_end_ = {cycle.end, cycle.used_after};
}

void LogHistory::add_capacity(double mib) {
  // Alone, the initial capacity would pass for that of the whole run.
  if (initial_capacity_ && !run.committed.last()) run.committed.add(run.start, *initial_capacity_);
  run.committed.add(now_, mib);
}

void LogHistory::resize(double mib) {
  if (!run.committed.last()) run.committed.add(run.start, initial_capacity_.value_or(mib));
  run.committed.hold_until(now_);
  run.committed.add(now_, mib);
}

void LogHistory::add_uncommitted(double mib) {
  if (!run.committed.last()) return;
  // The heap may have grown since its last reading.
  resize(std::max(run.committed.last()->value - mib, last_end_ ? last_end_->value : 0));
}

void LogHistory::add_heap_at_exit(double used, double capacity) {
  if (run.window.is_whole()) run.raise_total("peak_used_mb", used);
  // With no cycle before it, one reading says nothing of the mean.
  if (run.used.last()) run.used.add(now_, used);
  if (run.committed.last() || initial_capacity_) add_capacity(capacity);
}

void LogHistory::finish() {
  if (!has_times_) run.notes.emplace_back("The log has no times, so its cycles are shown back to back.");
  run.has_times = has_times_;
  run.end_at(now_);
}

}  // namespace lab
