#include "lab/sweep/measure.h"

#include <charconv>
#include <cstring>
#include <regex>

#include "lab/common/lock.h"
#include "lab/common/table.h"
#include "lab/run/input.h"
#include "lab/run/output.h"
#include "lab/run/utilisation.h"
#include "lab/sweep/latency.h"
#include "lab/sweep/statistics.h"

namespace lab {
namespace {

constexpr Format kResultFormat{"minivm-sweep-run", 1};
constexpr const char* kHarness = "minivm.suite.Harness";
constexpr const char* kLatencyFile = "latencies.txt";
constexpr std::string_view kTimed = "timed.";
constexpr std::size_t kMostMetrics = 500;
/// std::regex recurses for each character.
constexpr std::size_t kLongestMatchedLine = 2000;

/// How the VMs and the simulator say that the heap was too small, in their output or in their log.
constexpr std::string_view kHeapComplaints[] = {"OutOfMemoryError",
                                                "Out Of Memory (",
                                                "ran out of memory",
                                                "heap is too tight",
                                                "maximum heap",
                                                "exceed MaxHeapSize",
                                                "GC triggered before VM initialization"};

bool complains_of_heap(const fs::path& path) {
  std::ifstream input(path);
  for (std::string line; std::getline(input, line);)
    if (std::ranges::any_of(kHeapComplaints, [&](std::string_view words) { return line.find(words) != line.npos; }))
      return true;
  return false;
}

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
  const bool can_trace = method.is_simulated || is_minivm(method.configurations[job.configuration].vm);
  // A log has the collector's CPU time and the longest delay only for the whole process.
  const bool is_close = method.is_evaluation() || std::ranges::count(plan.command(job, {}, 0), kHarness) != 0;
  if ((method.keeps_traces || is_close) && can_trace)
    flags.push_back("-XX:GCTrace=" + (folder / "trace.jsonl").string());
  if (is_close) flags.push_back("-Dsuite.latencies=" + (folder / kLatencyFile).string());
  return flags;
}

bool ends_with_newline(const fs::path& path) { return open_input(path).seekg(-1, std::ios::end).get() == '\n'; }

Exit run_into(const fs::path& path, const Process& process) {
  std::ofstream output(path);
  int error = output ? 0 : errno;
  const Exit exit = run_process(process, [&](std::string_view text) {
    if (error == 0 && !(output << text << std::flush)) error = errno;
  });
  if (error != 0) throw Error("{}: {}", path.string(), std::strerror(error));
  return exit;
}

/// The iteration that the program says it timed.
Window window_in(const Metrics& printed) {
  const auto start = printed.find("timed.start_s");
  const auto end = printed.find("timed.end_s");
  if (start == printed.end() || end == printed.end()) return {};
  return {start->second, end->second};
}

/// The program's own figures of its window take the place of the process's.
void add_costs(Metrics& metrics, const Exit& exit, Window window) {
  const std::string prefix = window.is_whole() ? "" : "process.";
  metrics[prefix + "wall_s"] = exit.wall.count();
  metrics[prefix + "cpu_s"] = exit.cpu.count();
  // A program that measures its own peak resets the process's.
  if (window.is_whole()) {
    metrics["peak_rss_mb"] = exit.peak_resident.in_mib();
    return;
  }
  metrics["wall_s"] = window.end - window.start;
  for (const auto& [name, value] : Metrics(metrics)) {
    if (!name.starts_with(kTimed)) continue;
    metrics[name.substr(kTimed.size())] = value;
    metrics.erase(name);
  }
}

/// Returns why the run must not count, if its requests cannot be read.
std::string add_latencies(Metrics& metrics, const fs::path& path) try {
  if (fs::exists(path))
    for (const auto& [name, value] : latency_metrics(read_requests(path))) metrics[name] = value;
  return "";
} catch (const Error& error) {
  return error.what();
}

/// The figures of the run's log, if that can be read, and for a window or an evaluation those of its trace, which are
/// closer. Returns why the run must not count, if anything is missing.
std::string add_recorded(Result& result, const fs::path& folder, Window window) {
  if (window.end <= window.start) return "its timed.end_s is not after its timed.start_s";
  const bool has_log_off = std::ranges::count(result.command, "-Xlog:disable") != 0;
  for (const char* name : {"gc.log", "trace.jsonl"}) {
    const bool is_log = name == std::string_view("gc.log");
    if (!fs::exists(folder / name) || (is_log && has_log_off)) continue;
    bool is_whole = ends_with_newline(folder / name);
    try {
      const Run run = std::move(read_runs(folder / name, window).front());
      is_whole &= !run.is_cut_short && (run.has_end || !is_log);
      if (is_log || !window.is_whole() || window.keeps_intervals) add_summary(result.metrics, summary_json(run));
      if (window.keeps_intervals) result.curves = utilisation_curves(run);
    } catch (const Error&) {
      // Another collector's run still has its time and memory.
    }
    if (!is_whole) return fmt::format("its {} is cut short; the disk may have been full", name);
  }
  return add_latencies(result.metrics, folder / kLatencyFile);
}

}  // namespace

Json Result::to_json() const {
  Json json = kResultFormat.start();
  json.update({{"failure", failure}, {"host", host}, {"command", command}, {"metrics", metrics}});
  if (!outputs.empty()) json["outputs"] = outputs;
  for (const auto& [kind, curve] : curves)
    for (const double share : curve) json["curves"][kind].push_back(to_millionths(share));
  return json;
}

Result Result::read(const fs::path& path) {
  Result result;
  kResultFormat.read(path, [&](const JsonPart& json) {
    result = {json["failure"].text(), json["host"].text(), json["command"].texts(), json["metrics"].as<Metrics>()};
    if (json.has("outputs")) result.outputs = json["outputs"].texts();
    if (json.has("curves")) result.curves = json["curves"].as<decltype(result.curves)>();
  });
  return result;
}

Result measure(const Plan& plan, const Job& job, const fs::path& folder, std::size_t heap_mb) {
  fs::create_directories(folder);
  for (const char* stale : {"gc.log", "trace.jsonl", kLatencyFile}) fs::remove(folder / stale);
  Result result{.host = host_name(),
                .command = plan.command(job, recording_flags(plan, job, fs::absolute(folder)), heap_mb)};
  const Exit exit = run_into(folder / "output.txt", {.command = result.command,
                                                     .directory = plan.working_directory,
                                                     .time_limit = support::Seconds(plan.time_limit_s),
                                                     .processors = plan.method.processors,
                                                     .most_output = plan.most_output});

  Output output(plan.method, folder / "output.txt");
  if (!exit.failure.empty() || !output.has_expected) {
    result.failure = exit.failure.empty() ? "it did not print '" + plan.method.expected_output + "'" : exit.failure;
    if (!output.last_line.empty()) result.failure += ": " + printable(clipped(output.last_line));
    result.lacked_heap =
        exit.is_late || complains_of_heap(folder / "output.txt") || complains_of_heap(folder / "gc.log");
  } else if (plan.method.is_simulated) {
    add_summary(result.metrics, Json::parse(output.last_line));
    result.metrics["wall_s"] = result.metrics["duration_s"];
  } else {
    result.metrics = std::move(output).metrics();
    Window window = window_in(result.metrics);
    window.keeps_intervals = plan.method.is_evaluation();
    result.failure = add_recorded(result, folder, window);
    add_costs(result.metrics, exit, window);
  }
  result.metrics.erase("duration_s");
  if (!result.failure.empty()) {
    result.metrics.clear();
    result.curves.clear();
  } else if (plan.method.is_evaluation() && !plan.method.keeps_traces) {
    // Over thousands of runs they would come to gigabytes.
    for (const char* name : {"trace.jsonl", kLatencyFile}) fs::remove(folder / name);
  }
  return result;
}

void check_pattern(const std::string& pattern) try {
  if (std::regex(pattern).mark_count() == 0) throw Error("--metric {}: put the number in a group: ([0-9.]+)", pattern);
} catch (const std::regex_error& error) {
  throw Error("--metric {}: {}", pattern, error.what());
}

}  // namespace lab
