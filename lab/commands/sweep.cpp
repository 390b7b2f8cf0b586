#include <sched.h>

#include <charconv>

#include "lab/commands/commands.h"
#include "lab/common/table.h"
#include "lab/evaluate/design.h"
#include "lab/evaluate/evaluation.h"
#include "lab/sweep/artifact.h"
#include "lab/sweep/slurm.h"
#include "lab/sweep/suite.h"
#include "support/text.h"

namespace lab {
namespace {

constexpr int kDefaultRuns = 3;
constexpr double kDefaultTimeLimitSeconds = 600;

std::vector<Program> programs_in(const SweepOptions& options) {
  std::vector<Program> programs;
  if (!options.suite.empty()) programs = read_suite(options.suite, options.chosen_programs);
  for (const std::string& program : options.programs) programs.push_back(program_from(program, "--program"));
  for (const std::string& workload : options.workloads) programs.push_back({workload, {"--workload", workload}});
  if (programs.empty()) programs.push_back({.name = "program"});
  return programs;
}

std::vector<Configuration> configurations_from(const Words& texts, const char* option, const std::string& common_vm) {
  std::vector<Configuration> configurations;
  for (const std::string& text : texts) {
    auto [name, arguments] = program_from(text, option);
    const std::string vm = common_vm.empty() ? "" : take_vm(arguments).value_or(common_vm);
    configurations.push_back({name, vm, arguments});
  }
  return configurations;
}

std::vector<Configuration> configurations_in(const SweepOptions& options, const std::string& common_vm) {
  std::vector<Configuration> configurations = configurations_from(options.configurations, "--config", common_vm);
  const bool varies = !options.variations.empty() || !options.heap_multiples.empty();
  if (configurations.empty()) configurations.push_back({varies ? "" : "default", common_vm});
  for (const std::string& variation : options.variations) configurations = vary(configurations, variation);
  const std::vector<Configuration> baselines = configurations_from(options.baselines, "--baseline", common_vm);
  configurations.insert(configurations.begin(), baselines.begin(), baselines.end());
  if (options.heap_multiples.empty()) return configurations;

  std::vector<Configuration> sized;
  for (const Configuration& configuration : configurations) {
    for (const double multiple : options.heap_multiples) {
      Configuration& one = sized.emplace_back(configuration);
      one.name += fmt::format("{}heap={:g}x", one.name.empty() ? "" : " ", multiple);
      one.heap_multiple = multiple;
    }
  }
  return sized;
}

/// `0,2-3`
std::vector<int> processors_in(const std::string& list) {
  const auto number = [&](std::string_view text) {
    int value = -1;
    if (std::from_chars(text.begin(), text.end(), value).ptr != text.end() || value < 0 || value >= CPU_SETSIZE)
      throw Error("--cpus {}: expected a list such as 0,2-3", list);
    return value;
  };
  std::vector<int> processors;
  for (const std::string_view range : support::split(list, ',')) {
    const int last = number(range.substr(range.find('-') + 1));
    const int first = number(range.substr(0, range.find('-')));
    for (int processor = std::min(first, last); processor <= std::max(first, last); ++processor)
      processors.push_back(processor);
  }
  return processors;
}

/// Changes only what the options mention.
void set_measuring(const SweepOptions& options, Method& method) {
  method.keeps_traces |= options.keeps_traces;
  if (!options.processors.empty()) method.processors = processors_in(options.processors);
  if (!options.expected_output.empty()) method.expected_output = options.expected_output;
  for (const std::string& text : options.patterns) {
    const auto [name, pattern] = split_named(text, "--metric");
    check_pattern(method.patterns[name] = pattern);
  }
}

Plan plan_from(const SweepOptions& options) {
  Method method{.programs = programs_in(options),
                .common_arguments = options.arguments,
                .is_simulated = options.is_simulated || !options.workloads.empty()};
  const std::string vm = method.is_simulated ? "" : take_vm(method.common_arguments).value_or(default_vm());
  method.configurations = configurations_in(options, vm);
  set_measuring(options, method);
  if (options.evaluates) set_purpose(method, options.is_quick ? Purpose::first_look : Purpose::evaluation);
  return {.method = std::move(method),
          .runs = options.runs > 0 ? options.runs : kDefaultRuns,
          .time_limit_s = options.time_limit_s.value_or(kDefaultTimeLimitSeconds)};
}

void resume(const SweepOptions& options, Sweep& sweep) {
  Method asked = sweep.plan().method;
  set_measuring(options, asked);
  if (asked != sweep.plan().method)
    throw Error("{} holds a sweep with other --cpus, --expect, --metric or --traces. Choose another folder",
                options.folder);
  if (options.time_limit_s) sweep.set_time_limit(*options.time_limit_s);
}

/// False if no more was asked for than the minimum heaps.
bool run_what_is_missing(const SweepOptions& options, Sweep& sweep) {
  const bool only_waits = options.uses_slurm && !options.redoes_changed && !options.retries_failures;
  if (const std::optional<std::string> job = only_waits ? std::nullopt : queued_job(sweep))
    throw Error("Slurm job {} is still running {}. Wait for it with --slurm alone, or cancel it", *job, options.folder);
  sweep.extend_to(options.runs);
  sweep.check_inputs(options.redoes_changed, options.retries_failures || options.finds_minimum_heap);
  keep_inputs(sweep, options.keeps_data);
  if (options.retries_failures) sweep.forget_failures();

  const bool has_multiples = sweep.plan().method.has_heap_multiples();
  if (options.finds_minimum_heap || has_multiples) sweep.find_minimum_heaps();
  for (const auto& [program, mb] : sweep.plan().minimum_heaps_mb)
    fmt::print("Minimum heap of {}: {} MB\n", printable(program), mb);
  if (options.finds_minimum_heap && !has_multiples) return false;

  const std::vector<Job> jobs = sweep.pending();
  options.uses_slurm ? run_on_slurm(sweep, options.sbatch_options) : sweep.run(jobs);
  if (!jobs.empty()) sweep.check_inputs(false);
  return true;
}

}  // namespace

bool says_what_to_run(const SweepOptions& options) {
  return !(options.arguments.empty() && options.variations.empty() && options.configurations.empty() &&
           options.baselines.empty() && options.programs.empty() && options.suite.empty() &&
           options.chosen_programs.empty() && options.workloads.empty() && options.heap_multiples.empty() &&
           !options.is_quick);
}

int sweep(const SweepOptions& options) {
  if (options.slurm_task >= 0) {
    run_slurm_task(options.folder, options.slurm_task);
    return 0;
  }
  Sweep sweep(options.folder, says_what_to_run(options) ? std::optional(plan_from(options)) : std::nullopt);
  if (!says_what_to_run(options)) resume(options, sweep);
  if (!options.only_reports && !run_what_is_missing(options, sweep)) return 0;

  const Comparison comparison(sweep);
  write_results(sweep, comparison);
  const std::string failures = failures_text(sweep, comparison);
  if (sweep.plan().method.is_evaluation()) {
    fmt::print("{}", failures);
    publish_evaluation(sweep, comparison, options.formats);
  } else {
    fmt::print("{}\n{}The page is {}, beside the CSV files.\n", results_text(sweep, comparison), failures,
               (sweep.folder() / "report.html").string());
  }
  return failures.empty() ? 0 : 1;
}

}  // namespace lab
