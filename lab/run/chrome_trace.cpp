#include "lab/run/output.h"

namespace lab {
namespace {

enum class Track { young = 1, old, pauses, stalls };

class Events {
public:
  void start_process(const Run& run) {
    ++process_;
    const std::string name = run.name + (run.simulated.empty() ? "" : " (simulated)");
    add("M", "process_name", {{"args", {{"name", name}}}});
    int track = 0;
    for (const char* title : {"Young cycles", "Old cycles", "Pauses", "Stalls"})
      add("M", "thread_name", {{"tid", ++track}, {"args", {{"name", title}}}});
  }

  void span(Track track, const std::string& name, double start, double end, Json arguments = Json::object()) {
    add("X", name, {{"tid", track}, {"ts", 1e6 * start}, {"dur", 1e6 * (end - start)}, {"args", std::move(arguments)}});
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
  std::string lines_;
};

}  // namespace

std::string chrome_trace(std::span<const Run> runs) {
  Events events;
  for (const Run& run : runs) {
    events.start_process(run);
    for (const CycleRecord& cycle : run.cycles.items()) {
      events.span(cycle.generation == "young" ? Track::young : Track::old,
                  fmt::format("{} ({})", cycle.collection, cycle.cause), cycle.time, cycle.end,
                  {{"why", cycle.why}, {"phases_s", cycle.phases}, {"facts", cycle.facts}});
    }
    for (const Delay& pause : run.pauses.details.items())
      events.span(Track::pauses, pause.name, pause.time - pause.duration, pause.time);
    for (const Delay& stall : run.stalls.details.items())
      events.span(Track::stalls, stall.name, stall.time - stall.duration, stall.time);
    events.counter("used", run.used);
    events.counter("committed", run.committed);
    for (const auto& [name, series] : run.other_series) events.counter(name, series);
  }
  return events.text();
}

}  // namespace lab
