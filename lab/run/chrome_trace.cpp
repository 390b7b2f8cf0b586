#include <algorithm>

#include "lab/run/output.h"

namespace lab {
namespace {

struct Slice {
  std::string name;
  double start;
  double end;
  Json arguments = Json::object();
};

std::vector<Slice> slices_of(const Delays& delays) {
  std::vector<Slice> slices;
  for (const Interval& delay : delays.details.items())
    slices.push_back({delay.name, delay.time - delay.duration, delay.time});
  return slices;
}

std::vector<Slice> slices_of_cycles(const Run& run, bool are_young) {
  std::vector<Slice> slices;
  for (const CycleRecord& cycle : run.cycles.items()) {
    if ((cycle.generation == "young") != are_young) continue;
    Json phases = Json::object();
    for (const auto& [name, seconds] : cycle.phases) phases[name] = seconds;
    slices.push_back(
        {fmt::format("{} ({}){}", cycle.collection, cycle.cause, cycle.is_unfinished ? ", unfinished" : ""),
         cycle.time,
         cycle.end,
         {{"why", cycle.why}, {"phases_s", phases}, {"facts", cycle.facts}}});
  }
  return slices;
}

/// A log rounds its times to the millisecond, so slices that followed each other may seem to overlap.
void undo_rounding(std::vector<Slice>& slices) {
  constexpr double kLogRounding = 0.002;
  for (std::size_t i = 1; i < slices.size(); ++i) {
    Slice& slice = slices[i];
    const double overlap = slices[i - 1].end - slice.start;
    if (overlap <= 0 || overlap > kLogRounding) continue;
    // A short slice keeps its duration, and a long one its end.
    if (slice.end - slice.start <= kLogRounding) slice.end += overlap;
    slice.start = slices[i - 1].end;
  }
}

class Events {
public:
  void start_process(const Run& run) {
    ++process_;
    add("M", "process_name", {{"args", {{"name", run.title()}}}});
  }

  /// The slices of one thread must not overlap, so a track has as many threads as it needs.
  void track(const char* title, std::vector<Slice> slices) {
    std::ranges::sort(slices, {}, &Slice::start);
    std::vector<double> ends;
    for (Slice& slice : slices) {
      const std::size_t lane =
          std::ranges::find_if(ends, [&](double end) { return end <= slice.start; }) - ends.begin();
      const std::size_t thread = threads_ + lane + 1;
      if (lane == ends.size()) {
        ends.emplace_back();
        add("M", "thread_name", {{"tid", thread}, {"args", {{"name", title}}}});
      }
      ends[lane] = slice.end;
      // In microseconds. A nanosecond less keeps the viewer's own rounding from making neighbours overlap.
      const double start = std::round(1e9 * slice.start);
      const double length = std::max(0.0, std::round(1e9 * slice.end) - start - 1);
      add("X", slice.name,
          {{"tid", thread}, {"ts", start / 1e3}, {"dur", length / 1e3}, {"args", std::move(slice.arguments)}});
    }
    threads_ += ends.size();
  }

  void counter(const std::string& name, const Series& series) {
    for (const Point& point : series.points.items())
      add("C", name, {{"ts", 1e6 * point.time}, {"args", {{"value", point.value}}}});
  }

  std::string text() const { return "{\"traceEvents\":[\n" + lines_ + "\n]}\n"; }

private:
  void add(const char* kind, const std::string& name, Json event) {
    event.update({{"ph", kind}, {"name", name}, {"pid", process_}});
    lines_ += (lines_.empty() ? "" : ",\n") + json_text(event);
  }

  int process_ = 0;
  std::size_t threads_ = 0;
  std::string lines_;
};

}  // namespace

std::string chrome_trace(std::span<const Run> runs) {
  Events events;
  for (const Run& run : runs) {
    events.start_process(run);
    const auto one_at_a_time = [&](const char* title, std::vector<Slice> slices) {
      if (run.source == "log") undo_rounding(slices);
      events.track(title, std::move(slices));
    };
    one_at_a_time("Young cycles", slices_of_cycles(run, true));
    one_at_a_time("Old cycles", slices_of_cycles(run, false));
    one_at_a_time("Pauses", slices_of(run.pauses));
    one_at_a_time("Pauses with stopping", slices_of(run.stops));
    events.track("Stalls", slices_of(run.stalls));
    events.track("Delays", slices_of(run.delays));
    events.counter("used", run.used);
    events.counter("committed", run.committed);
    for (const auto& [name, series] : run.other_series) events.counter(name, series);
  }
  return events.text();
}

}  // namespace lab
