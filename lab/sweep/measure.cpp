#include "lab/sweep/measure.h"

#include <sys/utsname.h>

#include <charconv>
#include <regex>

#include "lab/common/table.h"
#include "lab/run/input.h"
#include "lab/run/output.h"
#include "lab/sweep/statistics.h"

namespace lab {
namespace {

constexpr Format kResultFormat{"minivm-sweep-run", 1};
constexpr std::size_t kMostMetrics = 500;
/// std::regex recurses for each character.
constexpr std::size_t kLongestMatchedLine = 2000;

std::optional<double> whole_number_in(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// What a program printed.
class Output {
public:
  Output(const Method& method, const fs::path& path) : has_expected(method.expected_output.empty()) {
    for (const auto& [name, pattern] : method.patterns) patterns_.emplace_back(name, pattern);
    std::ifstream input(path);
    for (std::string line; std::getline(input, line);) {
      line.resize(line.find_last_not_of(" \t\r") + 1);
      if (line.empty()) continue;
      has_expected |= line.find(method.expected_output) != line.npos;
      if (line.size() <= kLongestMatchedLine) take_samples(line);
      // The frames of a stack trace say less than its first line.
      if (!line.starts_with('\t')) last_line = std::move(line);
    }
  }

  /// A name with one sample is that metric. One with several gives their percentiles.
  Metrics metrics() && {
    Metrics metrics;
    for (auto& [name, values] : samples_) {
      std::sort(values.begin(), values.end());
      if (values.size() == 1) {
        metrics[name] = values[0];
      } else {
        for (const double percent : {50.0, 90.0, 99.0, 99.9, 99.99, 100.0})
          metrics[fmt::format("{}.p{:g}", name, percent)] = percentile(values, percent);
      }
    }
    return metrics;
  }

  bool has_expected;
  std::string last_line;

private:
  void take_samples(const std::string& line) {
    for (const auto& [name, pattern] : patterns_)
      for (std::sregex_iterator match(line.begin(), line.end(), pattern), end; match != end; ++match)
        if (const auto value = whole_number_in(match->str(1))) samples_[name].push_back(*value);

    const auto is_in_name = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.' || c == '-'; };
    const auto equals = std::find_if_not(line.begin(), line.end(), is_in_name);
    if (equals == line.begin() || equals == line.end() || *equals != '=') return;
    const std::string name(line.begin(), equals);
    const std::optional<double> value = whole_number_in({equals + 1, line.end()});
    if (value && (samples_.size() < kMostMetrics || samples_.contains(name))) samples_[name].push_back(*value);
  }

  std::vector<std::pair<std::string, std::regex>> patterns_;
  std::map<std::string, std::vector<double>> samples_;
};

void add_summary(Metrics& metrics, const Json& summary) {
  for (const auto& [name, value] : summary.items())
    if (value.is_number()) metrics[name] = value;
  for (const auto& [cause, count] : summary.at("causes").items()) metrics[cause] = count;
  if (metrics.contains("non_strong_ms") && metrics["major_cycles"] > 0)
    metrics["non_strong_per_major_ms"] = metrics["non_strong_ms"] / metrics["major_cycles"];
}

Words recording_flags(const Plan& plan, const Job& job, const fs::path& folder) {
  Words flags;
  const Method& method = plan.method;
  if (!method.is_simulated)
    flags.push_back(fmt::format("-Xlog:gc*:file=\"{}\":uptime,level,tags:filecount=0", (folder / "gc.log").string()));
  const bool can_trace = method.is_simulated || method.configurations[job.configuration].vm.ends_with("minivm");
  if (method.keeps_traces && can_trace) flags.push_back("-XX:GCTrace=" + (folder / "trace.jsonl").string());
  return flags;
}

}  // namespace

Json Result::to_json() const {
  Json json = kResultFormat.start();
  json.update({{"failure", failure}, {"host", host}, {"command", command}, {"metrics", metrics}});
  return json;
}

Result Result::read(const fs::path& path) {
  Result result;
  kResultFormat.read(path, [&](const Json& json) {
    result = {json.at("failure"), json.at("host"), json.at("command"), json.at("metrics")};
  });
  return result;
}

Result measure(const Plan& plan, const Job& job, const fs::path& folder, std::size_t heap_mb) {
  fs::create_directories(folder);
  for (const char* stale : {"gc.log", "trace.jsonl"}) fs::remove(folder / stale);
  utsname system{};
  uname(&system);
  Result result{.host = system.nodename,
                .command = plan.command(job, recording_flags(plan, job, fs::absolute(folder)), heap_mb)};
  const Exit exit = run_process({.command = result.command,
                                 .output = folder / "output.txt",
                                 .directory = plan.working_directory,
                                 .time_limit = support::Seconds(plan.time_limit_s),
                                 .processors = plan.method.processors});

  Output output(plan.method, folder / "output.txt");
  if (!exit.failure.empty() || !output.has_expected) {
    result.failure = exit.failure.empty() ? "it did not print '" + plan.method.expected_output + "'" : exit.failure;
    if (!output.last_line.empty()) result.failure += ": " + printable(clipped(output.last_line));
  } else if (plan.method.is_simulated) {
    add_summary(result.metrics, Json::parse(output.last_line));
    result.metrics["wall_s"] = result.metrics["duration_s"];
  } else {
    result.metrics = std::move(output).metrics();
    try {
      add_summary(result.metrics, summary_json(read_run(folder / "gc.log")));
    } catch (const Error&) {
      // Another collector's run still has its time and memory.
    }
    result.metrics["wall_s"] = exit.wall.count();
    result.metrics["cpu_s"] = exit.cpu.count();
    result.metrics["peak_rss_mb"] = exit.peak_resident.in_mib();
  }
  result.metrics.erase("duration_s");
  return result;
}

void check_pattern(const std::string& pattern) try {
  if (std::regex(pattern).mark_count() == 0) throw Error("--metric {}: put the number in a group: ([0-9.]+)", pattern);
} catch (const std::regex_error& error) {
  throw Error("--metric {}: {}", pattern, error.what());
}

}  // namespace lab
