#include "lab/figure/axes.h"

#include <charconv>
#include <cmath>

#include "lab/run/output.h"
#include "support/text.h"

namespace lab {
namespace {

constexpr std::pair<std::string_view, std::string_view> kMetricTitles[] = {
    {"wall_s", "Time, s"},
    {"peak_rss_mb", "Peak resident memory, MB"},
    {"mean_rss_mb", "Mean resident memory, MB"},
    {"lbo_wall", "Time, as a multiple of its lower bound"},
    {"lbo_cpu", "CPU time, as a multiple of its lower bound"}};
constexpr std::pair<std::string_view, std::string_view> kUnits[] = {
    {"_per_s", "per s"}, {"_mb_s", "MB/s"}, {"_s", "s"}, {"_ms", "ms"}, {"_us", "µs"}, {"_ns", "ns"}, {"_mb", "MB"}};

struct SplitName {
  std::string rest;
  std::optional<std::string> value;
};

SplitName split_name(const std::string& name, const std::string& parameter) {
  SplitName parts;
  for (const std::string_view word : support::split(name, ' ')) {
    if (word.starts_with(parameter + '=')) {
      parts.value = word.substr(parameter.size() + 1);
    } else {
      parts.rest += (parts.rest.empty() ? "" : " ") + std::string(word);
    }
  }
  return parts;
}

/// `0.9`, `512m` or `1.5x`; otherwise NaN.
double quantity_in(std::string_view text) {
  if (const auto size = support::parse_size(text)) return size->as_double();
  if (text.ends_with('x')) text.remove_suffix(1);
  double value = NAN;
  return std::from_chars(text.begin(), text.end(), value).ptr == text.end() ? value : NAN;
}

/// Sorts the values, if they are numbers.
void place_values(Axis& axis) {
  const bool are_numbers =
      std::ranges::all_of(axis.values, [](const auto& value) { return std::isfinite(quantity_in(value)); });
  if (are_numbers) std::ranges::sort(axis.values, {}, quantity_in);
  const double least = quantity_in(axis.values.front());
  const bool is_logarithmic = least > 0 && quantity_in(axis.values.back()) > 10 * least;
  for (const std::string& value : axis.values)
    axis.places.push_back(!are_numbers     ? static_cast<double>(axis.places.size())
                          : is_logarithmic ? std::log(quantity_in(value))
                                           : quantity_in(value));
  const double first = axis.places.front();
  const double length = axis.places.back() - first;
  for (double& place : axis.places) place = length > 0 ? (place - first) / length : 0.5;
}

}  // namespace

std::string metric_title(const std::string& metric) {
  for (const auto& [name, title] : kMetricTitles)
    if (name == metric) return std::string(title);
  if (const std::string_view title = summary_title(metric); !title.empty()) return std::string(title);
  for (const auto& [ending, unit] : kUnits)
    if (metric.ends_with(ending)) return fmt::format("{}, {}", metric.substr(0, metric.size() - ending.size()), unit);
  return metric;
}

Words parameters_of(const Method& method) {
  Words names;
  std::map<std::string_view, std::set<std::string_view>> values;
  for (const Configuration& configuration : method.configurations) {
    for (const std::string_view word : support::split(configuration.name, ' ')) {
      const std::string_view name = word.substr(0, word.find('='));
      if (name != word && values[name].insert(word).second && values[name].size() == 2) names.emplace_back(name);
    }
  }
  return names;
}

Axis axis_of(const Method& method, const std::string& parameter) {
  Axis axis;
  for (const Configuration& configuration : method.configurations)
    if (const auto value = split_name(configuration.name, parameter).value;
        value && std::ranges::count(axis.values, *value) == 0)
      axis.values.push_back(*value);
  place_values(axis);

  for (std::size_t i = 0; i < method.configurations.size(); ++i) {
    const auto [rest, value] = split_name(method.configurations[i].name, parameter);
    auto series = std::ranges::find_if(axis.series, [&](const Axis::Series& one) {
      return value && one.name == rest && one.points.front().first != Axis::kNotVaried;
    });
    if (series == axis.series.end()) series = axis.series.insert(series, {rest});
    series->points.emplace_back(value ? std::ranges::find(axis.values, *value) - axis.values.begin() : Axis::kNotVaried,
                                i);
    std::ranges::sort(series->points);
  }
  return axis;
}

}  // namespace lab
