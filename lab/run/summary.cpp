#include "lab/common/table.h"
#include "lab/run/output.h"

namespace lab {
namespace {

constexpr std::pair<const char*, const char*> kSummaryRows[] = {
    {"duration_s", "Duration, s"},
    {"minor_cycles", "Minor collections"},
    {"major_cycles", "Major collections"},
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
};

}  // namespace

Json summary_json(const Run& run) {
  Json summary{{"name", run.name}, {"source", run.source}, {"simulated", !run.simulated.empty()}};
  if (!run.simulated.empty()) summary["workload"] = run.simulated;
  summary["settings"] = run.settings;
  summary["minor_cycles"] = run.minor_cycles;
  summary["major_cycles"] = run.major_cycles;
  summary["pauses"] = run.pauses.count;
  summary["stalls"] = run.stalls.count;

  std::map<std::string, double> figures = run.totals;
  figures["peak_used_mb"] = std::max(figures["peak_used_mb"], run.used.peak());
  figures.insert({{"duration_s", run.duration},
                  {"mean_used_mb", run.used.mean()},
                  {"pause_total_ms", 1e3 * run.pauses.total},
                  {"pause_max_ms", 1e3 * run.pauses.longest},
                  {"stall_total_ms", 1e3 * run.stalls.total}});
  if (run.committed.peak() > 0)
    figures.insert({{"peak_committed_mb", run.committed.peak()}, {"mean_committed_mb", run.committed.mean()}});
  for (const auto& [name, value] : figures) summary[name] = to_millionths(value);

  summary["causes"] = run.causes;
  summary["notes"] = run.notes;
  return summary;
}

std::string summary_text(std::span<const Run> runs) {
  std::vector<std::string> headings{""};
  std::vector<Json> summaries;
  std::map<std::string, long> causes;
  std::string footnotes;
  for (const Run& run : runs) {
    headings.push_back(run.name + (run.simulated.empty() ? "" : " (simulated)"));
    summaries.push_back(summary_json(run));
    causes.insert(run.causes.begin(), run.causes.end());
    if (!run.settings.empty()) footnotes += printable(headings.back() + ": " + run.settings) + '\n';
    for (const std::string& note : run.notes) footnotes += printable(run.name + ": " + note) + '\n';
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
