#include "lab/common/page.h"
#include "lab/run/output.h"

namespace lab {
namespace {

/// Leaves room for the chart library.
constexpr std::size_t kLargestPage = 9'000'000;
constexpr std::size_t kFewestDetails = 8;

Json series_json(Series& series, std::size_t most) {
  series.points.thin(most);
  Json points = Json::array();
  for (const Point& point : series.points.items())
    points.push_back({to_millionths(point.time), to_millionths(point.value)});
  return points;
}

Json delays_json(Delays& delays, std::size_t most) {
  delays.details.thin(most);
  Json list = Json::array();
  for (const Interval& delay : delays.details.items())
    list.push_back({to_millionths(delay.time), to_millionths(1e3 * delay.duration), delay.name});
  return list;
}

Json cycle_json(const CycleRecord& cycle) {
  Json json{
      {"start", to_millionths(cycle.time)},
      {"end", to_millionths(cycle.end)},
      {"generation", cycle.generation},
      {"collection", cycle.collection},
      {"cause", cycle.cause},
      {"unfinished", cycle.is_unfinished},
      {"why", cycle.why},
      {"facts",
       {{"used_before_mb", to_millionths(cycle.used_before)}, {"used_after_mb", to_millionths(cycle.used_after)}}},
      {"phases", Json::object()},
      {"pages", Json::array()}};
  for (const auto& [name, value] : cycle.facts) json["facts"][name] = to_millionths(value);
  for (const auto& [name, duration] : cycle.phases) json["phases"][name] = to_millionths(1e3 * duration);
  for (const auto& [age, live_percent, pages] : cycle.pages) json["pages"].push_back({age, live_percent, pages});
  return json;
}

/// The names of those that have lost details.
Json thinned_parts(const Run& run) {
  Json parts = Json::array();
  const auto check = [&](std::string_view name, const auto& details) {
    if (details.has_lost_some()) parts.push_back(name);
  };
  check("used", run.used.points);
  check("committed", run.committed.points);
  for (const auto& [name, series] : run.other_series) check(name, series.points);
  check("pauses", (run.pauses.is_known ? run.pauses : run.stops).details);
  check("stalls", run.stalls.details);
  check("delays", run.delays.details);
  check("cycles", run.cycles);
  return parts;
}

Json run_json(Run& run, std::size_t most) {
  Json json{{"title", run.title()},
            {"summary", summary_json(run)},
            {"series", {{"used", series_json(run.used, most)}, {"committed", series_json(run.committed, most)}}},
            {"span", {run.start, run.end}},
            {"pauses", delays_json(run.pauses.is_known ? run.pauses : run.stops, most)},
            {"delays", delays_json(run.delays, most)},
            {"stalls", delays_json(run.stalls, most)},
            {"cycles", Json::array()}};
  for (auto& [name, series] : run.other_series) json["series"][name] = series_json(series, most);
  run.cycles.thin(most);
  for (const CycleRecord& cycle : run.cycles.items()) json["cycles"].push_back(cycle_json(cycle));
  json["thinned"] = thinned_parts(run);
  return json;
}

}  // namespace

std::string report_page(std::span<Run> runs) {
  for (std::size_t most = Thinned<Point>::kMost;; most /= 2) {
    Json data = Json::array();
    for (Run& run : runs) data.push_back(run_json(run, most));
    std::string page = make_page("report.js", data);
    if (page.size() <= kLargestPage || most <= kFewestDetails) return page;
  }
}

}  // namespace lab
