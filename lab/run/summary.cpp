#include "lab/common/table.h"
#include "lab/run/output.h"

namespace lab {
namespace {

constexpr std::pair<const char*, const char*> kSummaryRows[] = {
    {"duration_s", "Duration, s"},
    {"minor_cycles", "Minor collections"},
    {"major_cycles", "Major collections"},
    {"unfinished_cycles", "Unfinished at the end"},
    {"peak_used_mb", "Peak used, MB"},
    {"mean_used_mb", "Mean used, MB"},
    {"peak_committed_mb", "Peak committed, MB"},
    {"mean_committed_mb", "Mean committed, MB"},
    {"allocated_mb", "Allocated, MB"},
    {"cpu_s", "CPU, s"},
    {"gc_cpu_s", "GC CPU, s"},
    {"pause_total_ms", "Pauses, ms"},
    {"pause_max_ms", "Longest pause, ms"},
    {"stopped_ms", "Pauses with stopping, ms"},
    {"stalls", "Stalls"},
    {"stall_total_ms", "Stalled, ms"},
    {"paced_ms", "Of that paced, ms"},
    {"delay_max_ms", "Longest delay, ms"},
};

}  // namespace

Json summary_json(const Run& run) {
  Json summary{{"name", run.name}, {"source", run.source}, {"simulated", !run.simulated.empty()}};
  if (!run.simulated.empty()) summary["workload"] = run.simulated;
  summary["settings"] = run.settings;
  summary["minor_cycles"] = run.minor_cycles;
  summary["major_cycles"] = run.major_cycles;
  if (run.unfinished_cycles > 0) summary["unfinished_cycles"] = run.unfinished_cycles;
  if (run.is_cut_short) summary["cut_short"] = true;

  std::map<std::string, double> figures = run.totals;
  const auto add_delays = [&](const Delays& delays, const char* count, const char* total) {
    if (!delays.is_known) return;
    summary[count] = delays.count;
    figures[total] = 1e3 * delays.total;
  };
  add_delays(run.pauses, "pauses", "pause_total_ms");
  add_delays(run.stops, "stops", "stopped_ms");
  add_delays(run.stalls, "stalls", "stall_total_ms");
  if (run.paced.is_known) figures["paced_ms"] = 1e3 * run.paced.total;
  if (run.pauses.is_known) figures["pause_max_ms"] = 1e3 * run.pauses.longest;
  if (run.has_times) figures["duration_s"] = run.end - run.start;
  if (run.start > 0) figures["start_s"] = run.start;
  for (const auto& [name, series] : {std::pair{"used_mb", &run.used}, {"committed_mb", &run.committed}}) {
    if (!series->last()) continue;
    double& peak = figures[std::string("peak_") + name];
    peak = std::max(peak, series->peak());
    if (run.has_times) figures[std::string("mean_") + name] = series->mean();
  }
  for (const auto& [name, value] : figures) summary[name] = to_millionths(value);

  summary["causes"] = run.causes;
  summary["notes"] = run.notes;
  return summary;
}

std::string_view summary_title(std::string_view key) {
  const auto* found = std::ranges::find_if(kSummaryRows, [&](const auto& row) { return row.first == key; });
  return found != std::end(kSummaryRows) ? found->second : "";
}

std::string summary_text(std::span<const Run> runs) {
  std::vector<std::string> headings{""};
  std::vector<Json> summaries;
  std::map<std::string, long> causes;
  std::string footnotes;
  for (const Run& run : runs) {
    headings.push_back(run.title());
    summaries.push_back(summary_json(run));
    causes.insert(run.causes.begin(), run.causes.end());
    if (!run.settings.empty()) footnotes += printable(headings.back() + ": " + run.settings) + '\n';
    for (const std::string& note : run.notes) footnotes += printable(run.title() + ": " + note) + '\n';
  }

  Table table(headings);
  for (const auto& [key, label] : kSummaryRows) {
    if (std::none_of(summaries.begin(), summaries.end(), [&](const Json& one) { return one.contains(key); })) continue;
    Table::Row row{label};
    for (const Json& summary : summaries) row.emplace_back(summary.value(key, std::nan("")));
    table.add(std::move(row));
  }
  for (const auto& [cause, count] : causes) {
    const std::size_t dot = cause.find('.');
    Table::Row row{fmt::format("{} ({})", cause.substr(0, dot), cause.substr(dot + 1))};
    for (const Json& summary : summaries) row.emplace_back(summary["causes"].value(cause, 0.0));
    table.add(std::move(row));
  }
  return table.markdown() + (footnotes.empty() ? "" : '\n' + footnotes);
}

}  // namespace lab
