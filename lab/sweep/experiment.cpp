#include "lab/sweep/experiment.h"

#include "lab/common/table.h"
#include "lab/sweep/suite.h"

namespace lab {
namespace {

constexpr Format kExperimentFormat{"minivm-experiment", 1};
constexpr double kExperimentTimeLimit = 3600;

/// Puts each of the scale's values in the place of its `{name}`.
std::string filled_in(std::string text, const JsonPart& values) {
  for (const auto& [name, value] : values.members())
    for (std::size_t at; (at = text.find('{' + name + '}')) != text.npos;)
      text.replace(at, name.size() + 2, std::to_string(value.whole()));
  return text;
}

/// `184 (180-191), -81%`
std::string figure_with_spread(const Estimate& ours, double baseline) {
  const std::string least = figure_text(ours.least);
  const std::string most = figure_text(ours.most);
  std::string text = figure_text(ours.median);
  if (least != most) text += fmt::format(" ({}-{})", least, most);
  if (baseline > 0 && ours.count > 0) text += fmt::format(", {:+}%", std::lround(100 * (ours.median / baseline - 1)));
  return text;
}

}  // namespace

Experiment::Experiment(const fs::path& path, const std::string& scale, const Words& extra_flags) {
  plan_.method.programs = {{.name = path.stem()}};
  plan_.method.common_arguments = {"-cp", data_path("benchmarks.jar")};
  plan_.time_limit_s = kExperimentTimeLimit;
  plan_.method.common_arguments.insert(plan_.method.common_arguments.end(), extra_flags.begin(), extra_flags.end());
  kExperimentFormat.read(path, [&](const JsonPart& json) { read(json, scale, path.parent_path()); });
  plan_.method.change_paths([&](const std::string& name) {
    std::error_code missing;
    const fs::path beside = fs::absolute(path).parent_path() / name;
    // A bare word may be a class or a policy, whatever file has its name.
    if (name.find_first_of("./") == name.npos) return name;
    return fs::exists(name, missing) || !fs::exists(beside, missing) ? name : beside.lexically_normal().string();
  });
}

void Experiment::read(const JsonPart& json, const std::string& scale, const fs::path& folder) {
  json.allow_only(
      {"format", "version", "title", "published", "scales", "suite", "expect", "arguments", "columns", "tables"});
  std::string suite = json.text_or("suite", "");
  if (!suite.empty() && suite != kShippedSuite && !fs::exists(suite)) suite = folder / suite;
  const JsonPart values = json["scales"][scale];
  title_ = json["title"].text();
  published_ = json.text_or("published", "");
  plan_.runs = static_cast<int>(values["runs"].whole(1, Plan::kMostJobs));
  plan_.method.expected_output = json.text_or("expect", "");

  for (const JsonPart& source : json["tables"].elements()) {
    source.allow_only({"title", suite.empty() ? "program" : "programs", "columns", "rows", "frontier"});
    ResultTable& table = tables_.emplace_back(filled_in(source["title"].text(), values));
    for (const JsonPart& column : (source.has("columns") ? source : json)["columns"].elements()) {
      column.allow_only({"metric", "heading", "change"});
      table.columns.push_back({column["metric"].text(), column["heading"].text(), column.truth_or("change", false)});
    }
    if (source.truth_or("frontier", false)) {
      if (table.columns.size() != 2) throw Error("a frontier has two columns, memory and then CPU time");
      table.frontier = {.memory_title = table.columns[0].heading, .cpu_title = table.columns[1].heading};
      for (const JsonPart& row : source["rows"].elements()) table.frontier->policies.push_back(row["label"].text());
      if (table.frontier->policies.empty()) throw Error("a frontier needs rows");
    }
    for (const Subject& subject : subjects_of(source, suite)) {
      add_rows(source, values, json.text_or("arguments", ""), subject);
      if (table.frontier) table.frontier->programs.push_back({subject.name});
    }
  }
  if (plan_.method.configurations.empty()) throw Error("it has nothing to run");
}

std::vector<Experiment::Subject> Experiment::subjects_of(const JsonPart& table, const std::string& suite) {
  if (suite.empty()) return {{.name = table["program"].text(), .arguments = table["program"].text()}};
  std::vector<Subject> subjects;
  for (const auto& [name, flags] : table["programs"].members())
    subjects.push_back({name, name + ": ", flags.text(), read_suite(suite, {name}).front().arguments});
  return subjects;
}

void Experiment::add_rows(const JsonPart& table, const JsonPart& values, const std::string& shared,
                          const Subject& subject) {
  std::vector<Row>& rows = tables_.back().rows;
  const std::size_t first = rows.size();
  for (const JsonPart& row : table["rows"].elements()) {
    row.allow_only({"label", "vm", "arguments", "baseline", "published"});
    const std::string particular = filled_in(row.text_or("arguments", "") + ' ' + subject.arguments, values);
    const std::string vm = row.text_or("vm", "minivm");
    Words arguments = split_words(fmt::format("{} {} {}", vm, filled_in(shared, values), particular));
    arguments.insert(arguments.end(), subject.from_suite.begin(), subject.from_suite.end());
    rows.push_back({subject.label + row["label"].text(),
                    configuration_for(fmt::format("{}{} {}", subject.label, vm, particular), arguments),
                    row.truth_or("baseline", false) || rows.size() == first});
    if (row.has("published"))
      for (const auto& [metric, figure] : row["published"].members()) rows.back().published[metric] = figure.text();
  }
}

std::size_t Experiment::configuration_for(const std::string& name, Words arguments) {
  const std::optional<std::string> vm = take_vm(arguments);
  if (!vm) throw Error("'{}' is not a VM", arguments.empty() ? "" : arguments.front());
  std::vector<Configuration>& all = plan_.method.configurations;
  const auto same =
      std::ranges::find_if(all, [&](const auto& one) { return one.vm == vm && one.arguments == arguments; });
  if (same != all.end()) return same - all.begin();
  all.push_back({name, *vm, std::move(arguments)});
  return all.size() - 1;
}

Frontier Experiment::frontier_of(const ResultTable& table, const Comparison& comparison) {
  Frontier frontier = table.frontier.value();
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const auto median = [&](const Column& column) {
      return comparison.estimate(table.rows[i].configuration, 0, column.metric).median;
    };
    frontier.programs[i / frontier.policies.size()].costs.emplace_back(median(table.columns[0]),
                                                                       median(table.columns[1]));
  }
  return frontier;
}

std::string Experiment::markdown(const ResultTable& source, const Comparison& comparison) {
  const auto is_published = [&](const Column& column) {
    return std::ranges::any_of(source.rows, [&](const Row& row) { return row.published.contains(column.metric); });
  };
  std::vector<std::string> headings{""};
  for (const Column& column : source.columns) {
    headings.push_back(column.heading);
    if (is_published(column)) headings.emplace_back("Published");
  }

  Table table(headings);
  std::size_t baseline = 0;
  for (const Row& row : source.rows) {
    if (row.is_baseline) baseline = row.configuration;
    const std::size_t failed = comparison.failures(row.configuration, 0);
    Table::Row cells{row.label + (failed > 0 ? fmt::format(" ({} FAILED)", failed) : "")};
    for (const Column& column : source.columns) {
      const double base =
          column.shows_change && !row.is_baseline ? comparison.estimate(baseline, 0, column.metric).median : 0;
      cells.emplace_back(figure_with_spread(comparison.estimate(row.configuration, 0, column.metric), base));
      if (is_published(column))
        cells.emplace_back(row.published.contains(column.metric) ? row.published.at(column.metric) : "");
    }
    table.add(std::move(cells));
  }
  return table.markdown();
}

std::string Experiment::tables(const Sweep& sweep, const Comparison& comparison) const {
  const Plan& plan = sweep.plan();
  const std::string spread = plan.runs == 1 ? "one run" : fmt::format("median (range) of {} runs", plan.runs);
  std::string text = fmt::format("### {}\n\n{}\n\nOurs: {}, {} cores; {}.\n", title_, published_,
                                 plan.record.value("processor", ""), plan.record.value("cores", 0), spread);
  int figures = 0;
  for (const ResultTable& table : tables_) {
    text += fmt::format("\n{}\n\n", table.title);
    if (!table.frontier) {
      text += markdown(table, comparison);
      continue;
    }
    const Frontier frontier = frontier_of(table, comparison);
    const fs::path figure = sweep.folder() / fmt::format("frontier-{}.svg", ++figures);
    write_text(figure, svg_of(frontier.plot(table.title)));
    text += fmt::format("{}\nThe figure is {}.\n", frontier.markdown(), markdown_text(figure.string()));
  }
  return text;
}

}  // namespace lab
