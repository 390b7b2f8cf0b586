#include <fmt/format.h>

#include "lab/commands/commands.h"
#include "lab/figure/axes.h"
#include "lab/figure/formats.h"
#include "lab/sweep/comparison.h"
#include "support/text.h"

namespace lab {
namespace {

void require_among(const std::string& name, const Words& choices, std::string_view what) {
  if (std::ranges::count(choices, name) != 0) return;
  if (choices.empty()) throw Error("the sweep has no {}", what);
  throw Error("the sweep has no {} '{}'. Did you mean '{}'?", what, name,
              support::nearest(name, std::vector<std::string_view>(choices.begin(), choices.end())));
}

/// The user's words for the sweep's.
class Labels {
public:
  explicit Labels(const Words& options) {
    for (const std::string& option : options) {
      const std::size_t colon = option.find(':');
      if (colon == option.npos) throw Error("--label {}: expected NAME:LABEL", option);
      labels_[option.substr(0, colon)] = option.substr(colon + 1);
    }
  }

  std::string of(const std::string& name, const std::string& otherwise) {
    seen_.push_back(name);
    return labels_.contains(name) ? labels_[name] : otherwise;
  }
  /// For the whole of a name, or else for each of its words.
  std::string of(const std::string& name) {
    Words words;
    for (const std::string_view word : support::split(name, ' '))
      words.push_back(of(std::string(word), std::string(word)));
    return of(name, fmt::to_string(fmt::join(words, " ")));
  }
  void require_all_used() const {
    for (const auto& [name, label] : labels_) require_among(name, seen_, "name in this figure like");
  }

private:
  std::map<std::string, std::string> labels_;
  Words seen_;
};

class Figure {
public:
  Figure(const FigureOptions& options, const Sweep& sweep)
      : options_(options), method_(sweep.plan().method), comparison_(sweep), labels_(options.labels) {
    for (const std::string& metric : options.metrics) require_among(metric, comparison_.metrics(), "metric");
    if (!options.parameter.empty()) require_among(options.parameter, parameters_of(method_), "varied parameter");
    Words names;
    for (const Program& program : method_.programs) names.push_back(program.name);
    for (const std::string& name : options.programs.empty() ? names : options.programs) {
      require_among(name, names, "program");
      programs_.push_back(std::ranges::find(names, name) - names.begin());
    }
    fmt::print(stderr, "{}", failures_text(sweep, comparison_));
  }

  /// A CSV file has numbers, so the ends of each interval get columns of their own.
  Table table(bool has_numbers) {
    const bool names_programs = method_.programs.size() > 1;
    Words headings{"Configuration"};
    if (names_programs) headings.insert(headings.begin(), "Program");
    for (const std::string& metric : options_.metrics) {
      headings.push_back(title_of(metric));
      if (has_numbers) headings.insert(headings.end(), {headings.back() + " (low)", headings.back() + " (high)"});
    }
    Table table(headings);
    for (const std::size_t program : programs_) {
      for (std::size_t configuration = 0; configuration < method_.configurations.size(); ++configuration) {
        Table::Row row{labels_.of(method_.configurations[configuration].name)};
        if (names_programs) row.insert(row.begin(), labels_.of(method_.programs[program].name));
        for (const std::string& metric : options_.metrics) {
          const Estimate one = estimate(configuration, program, metric);
          has_numbers ? void(row.insert(row.end(), {one.median, one.low, one.high}))
                      : void(row.emplace_back(interval_text(one)));
        }
        table.add(std::move(row));
      }
    }
    return table;
  }

  Plot plot() {
    if (options_.metrics.size() > 1) throw Error("a figure shows one --metric; only a table takes several");
    const std::string& metric = options_.metrics.front();
    const std::string& parameter = options_.parameter;
    const Axis axis = parameter.empty() ? bars() : axis_of(method_, parameter);
    Plot plot{
        .x_title = parameter.empty()
                       ? ""
                       : labels_.of(parameter, parameter == "heap" ? "Heap, as a multiple of the minimum" : parameter),
        .y_title = title_of(metric)};
    plot.title = options_.title.value_or(plot.y_title + (parameter.empty() ? "" : ", against " + plot.x_title));
    for (std::size_t i = 0; i < axis.values.size(); ++i)
      plot.ticks.push_back({axis.places[i], labels_.of(parameter + '=' + axis.values[i], axis.values[i])});
    for (const Axis::Series& series : axis.series) plot.series.push_back(labels_.of(series.name));

    for (const std::size_t program : programs_) {
      Plot::Panel& panel =
          plot.panels.emplace_back(method_.programs.size() > 1 ? labels_.of(method_.programs[program].name) : "");
      for (std::size_t series = 0; series < axis.series.size(); ++series)
        for (const auto& [value, configuration] : axis.series[series].points)
          if (const Estimate one = estimate(configuration, program, metric); one.count > 0)
            panel.marks.push_back(
                {series, value == Axis::kNotVaried ? NAN : axis.places[value], one.median, one.low, one.high});
    }
    plot.note = note();
    return plot;
  }

  /// The method behind all that has been shown so far.
  std::string note() const {
    std::string text = most_runs_ <= 1
                           ? "One run each."
                           : fmt::format("Medians of {}{} runs, with confidence intervals of at least {:.0f}%.",
                                         fewest_runs_ < most_runs_ ? fmt::format("{} to ", fewest_runs_) : "",
                                         most_runs_, std::floor(100 * confidence_));
    return failed_ > 0 ? text + fmt::format(" Failed runs, which are left out: {}.", failed_) : text;
  }
  void require_all_labels_used() const { labels_.require_all_used(); }

private:
  Axis bars() const {
    Axis axis;
    for (const Configuration& configuration : method_.configurations)
      axis.series.push_back({configuration.name, {{Axis::kNotVaried, axis.series.size()}}});
    return axis;
  }

  std::string title_of(const std::string& metric) {
    return labels_.of(metric, metric_title(metric)) + (method_.is_simulated ? " (simulated)" : "");
  }

  Estimate estimate(std::size_t configuration, std::size_t program, const std::string& metric) {
    const Estimate one = comparison_.estimate(configuration, program, metric);
    if (shown_.emplace(configuration, program).second) failed_ += comparison_.failures(configuration, program);
    if (one.count == 0) return one;
    fewest_runs_ = std::min(fewest_runs_, one.count);
    most_runs_ = std::max(most_runs_, one.count);
    confidence_ = std::min(confidence_, one.confidence);
    return one;
  }

  const FigureOptions& options_;
  const Method& method_;
  Comparison comparison_;
  Labels labels_;
  std::vector<std::size_t> programs_;
  std::set<std::pair<std::size_t, std::size_t>> shown_;
  std::size_t failed_ = 0;
  std::size_t fewest_runs_ = Plan::kMostJobs;
  std::size_t most_runs_ = 0;
  double confidence_ = 1;
};

std::string contents_for(const std::string& path, Figure& figure, const FigureOptions& options) {
  for (const std::string format : kPlotFormats)
    if (support::has_ending(path, '.' + format)) return plot_file(figure.plot(), format);
  for (const std::string format : kTableFormats) {
    if (!support::has_ending(path, '.' + format)) continue;
    const Table table = figure.table(format == "csv");
    return table_file(table, (options.title ? *options.title + ". " : "") + figure.note(), format);
  }
  throw Error("{}: its name must end in .svg, .pdf, .png, .tex, .md or .csv", path);
}

}  // namespace

int figure(const FigureOptions& options) {
  const Sweep sweep(options.folder, Sweep::Shared{});
  Figure figure(options, sweep);
  std::map<std::string, std::string> files;
  for (const std::string& path : options.outputs) files[path] = contents_for(path, figure, options);
  figure.require_all_labels_used();
  for (const auto& [path, contents] : files) write_text(path, contents);
  return 0;
}

}  // namespace lab
