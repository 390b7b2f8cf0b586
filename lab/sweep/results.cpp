// A comparison as CSV, as a page and as text.
#include <fmt/format.h>

#include "lab/common/page.h"
#include "lab/common/table.h"
#include "lab/figure/axes.h"
#include "lab/sweep/comparison.h"

namespace lab {
namespace {

double as_cell(std::integral auto count) { return static_cast<double>(count); }

Table runs_table(const Method& method, const Comparison& comparison) {
  std::vector<std::string> headings{"program", "configuration", "run", "status", "simulated", "host", "command"};
  headings.insert(headings.end(), comparison.metrics().begin(), comparison.metrics().end());
  Table table(headings);
  for (const auto& [job, result] : comparison.entries()) {
    Table::Row row{method.programs[job.program].name,
                   method.configurations[job.configuration].name,
                   as_cell(job.run),
                   result.failure.empty() ? "ok" : "failed: " + result.failure,
                   method.is_simulated ? "yes" : "no",
                   result.host,
                   shell_text(result.command)};
    for (const std::string& metric : comparison.metrics())
      row.emplace_back(result.metrics.contains(metric) ? result.metrics.at(metric) : NAN);
    table.add(std::move(row));
  }
  return table;
}

void for_each_pair(const Method& method, auto visit) {
  for (std::size_t program = 0; program < method.programs.size(); ++program)
    for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration)
      visit(configuration, program);
}

Table medians_table(const Method& method, const Comparison& comparison) {
  Table table({"program", "configuration", "metric", "runs", "failed", "median", "low", "high", "confidence"});
  for_each_pair(method, [&](std::size_t configuration, std::size_t program) {
    for (const std::string& metric : comparison.metrics()) {
      const Estimate estimate = comparison.estimate(configuration, program, metric);
      table.add({method.programs[program].name, method.configurations[configuration].name, metric,
                 as_cell(estimate.count), as_cell(comparison.failures(configuration, program)), estimate.median,
                 estimate.low, estimate.high, estimate.confidence});
    }
  });
  return table;
}

Table geomeans_table(const Method& method, const Comparison& comparison) {
  Table table({"configuration", "metric", "geomean", "normalised", "on_frontier"});
  for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration)
    for (const std::string& metric : comparison.metrics())
      table.add({method.configurations[configuration].name, metric, comparison.geomean(configuration, metric),
                 comparison.normalised(configuration, metric),
                 comparison.is_on_frontier(configuration) ? "yes" : "no"});
  return table;
}

Json page_data(const Sweep& sweep, const Comparison& comparison) {
  const Method& method = sweep.plan().method;
  Json data{{"plan", sweep.plan().page_json()},
            {"metrics", comparison.metrics()},
            {"memory_metric", comparison.memory_metric()},
            {"baseline", comparison.baseline()},
            {"means_note", means_note(sweep, comparison)},
            {"failures", failures_text(sweep, comparison)}};
  for (const std::string& metric : comparison.metrics()) data["titles"].push_back(metric_title(metric));
  data["parameters"] = Json::array();
  for (const std::string& parameter : parameters_of(method)) {
    const Axis axis = axis_of(method, parameter);
    Json series = Json::array();
    for (const Axis::Series& one : axis.series) series.push_back({{"name", one.name}, {"points", one.points}});
    data["parameters"].push_back(
        {{"name", parameter}, {"values", axis.values}, {"places", axis.places}, {"series", series}});
  }
  for_each_pair(method, [&](std::size_t configuration, std::size_t program) {
    Json pair{{"configuration", configuration},
              {"program", program},
              {"failed", comparison.failures(configuration, program)}};
    for (const std::string& metric : comparison.metrics()) {
      const Estimate one = comparison.estimate(configuration, program, metric);
      pair["estimates"].push_back({one.median, one.low, one.high, one.confidence, one.count});
    }
    data["pairs"].push_back(std::move(pair));
  });
  for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration) {
    Json overall{{"on_frontier", comparison.is_on_frontier(configuration)}};
    for (const std::string& metric : comparison.metrics())
      overall["geomeans"].push_back(comparison.geomean(configuration, metric));
    data["overall"].push_back(std::move(overall));
  }
  return data;
}

}  // namespace

std::string interval_text(const Estimate& estimate) {
  const std::string low = figure_text(estimate.low);
  const std::string high = figure_text(estimate.high);
  return figure_text(estimate.median) + (low == high ? "" : fmt::format(" ({}-{})", low, high));
}

void write_results(const Sweep& sweep, const Comparison& comparison) {
  const Method& method = sweep.plan().method;
  write_text(sweep.folder() / "runs.csv", runs_table(method, comparison).csv());
  write_text(sweep.folder() / "medians.csv", medians_table(method, comparison).csv());
  write_text(sweep.folder() / "geomeans.csv", geomeans_table(method, comparison).csv());
  write_text(sweep.folder() / "report.html", make_page("sweep.js", page_data(sweep, comparison)));
}

std::string results_text(const Sweep& sweep, const Comparison& comparison) {
  const Plan& plan = sweep.plan();
  const std::vector<std::string> metrics{"wall_s",       "cpu_s",    comparison.memory_metric(),
                                         "peak_used_mb", "gc_cpu_s", "lbo_cpu"};
  std::vector<std::string> headings{"program", "configuration", "failed"};
  headings.insert(headings.end(), metrics.begin(), metrics.end());
  Table table(headings);
  for_each_pair(plan.method, [&](std::size_t configuration, std::size_t program) {
    Table::Row row{plan.method.programs[program].name, plan.method.configurations[configuration].name,
                   as_cell(comparison.failures(configuration, program))};
    for (const std::string& metric : metrics)
      row.emplace_back(interval_text(comparison.estimate(configuration, program, metric)));
    table.add(std::move(row));
  });
  for (std::size_t configuration = 0; configuration < plan.method.configurations.size(); ++configuration) {
    Table::Row row{"normalised geomean", plan.method.configurations[configuration].name, ""};
    for (const std::string& metric : metrics) row.emplace_back(comparison.normalised(configuration, metric));
    table.add(std::move(row));
  }
  const double confidence = estimate_median(std::vector<double>(plan.runs)).confidence;
  const std::string note = means_note(sweep, comparison);
  return fmt::format("Medians of {} {}run{}{}.{}\n\n{}", plan.runs, plan.method.is_simulated ? "simulated " : "",
                     plan.runs > 1 ? "s" : "",
                     plan.runs > 1 ? fmt::format(", with {:.0f}% confidence intervals", 100 * confidence) : "",
                     note.empty() ? "" : " " + printable(note), table.markdown());
}

std::string means_note(const Sweep& sweep, const Comparison& comparison) {
  const Method& method = sweep.plan().method;
  Words left_out;
  for (std::size_t program = 0; program < method.programs.size(); ++program)
    if (std::ranges::count(comparison.common_programs(), program) == 0)
      left_out.push_back(method.programs[program].name);
  Words sentences;
  if (comparison.baseline() > 0)
    sentences.push_back(fmt::format("Every run of {} failed, so the means are normalised to {}.",
                                    method.configurations[0].name, method.configurations[comparison.baseline()].name));
  if (!left_out.empty())
    sentences.push_back(
        fmt::format("The means leave out what failed under some configuration: {}.", fmt::join(left_out, ", ")));
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string failures_text(const Sweep& sweep, const Comparison& comparison) {
  std::string text;
  for (const auto& [job, result] : comparison.entries())
    if (!result.failure.empty())
      text += fmt::format("FAILED: {} ({}): {}\n", sweep.describe(job), sweep.folder_of(job).string(), result.failure);
  return text;
}

}  // namespace lab
