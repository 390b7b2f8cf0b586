#include "lab/simulate/exercise.h"

#include "lab/common/json.h"
#include "lab/simulate/workload.h"
#include "support/text.h"

namespace lab {
namespace {

constexpr Format kExerciseFormat{"minivm-exercise", 1};
/// Instructions are counted alike on every machine. This many let a script's trial take a few seconds at most, so the
/// time limit is left only what the count misses, such as a pattern that backtracks without end.
constexpr const char* kInstructionLimit = "-XX:GCScriptInstructionLimit=20000";
constexpr Seconds kTrialTimeLimit{60};

constexpr std::string_view kGradedMetrics[] = {
    "peak_used_mb", "mean_used_mb", "peak_committed_mb", "mean_committed_mb", "minor_cycles",
    "major_cycles", "stalls",       "stall_total_ms",    "gc_cpu_s",          "cpu_s",
    "duration_s"};

Goal goal_in(const JsonPart& json) {
  json.allow_only({"metric", "at_most", "at_least"});
  const std::string metric = json["metric"].text();
  if (std::ranges::count(kGradedMetrics, metric) == 0)
    json.refuse(
        fmt::format("unknown metric '{}'. Did you mean '{}'?", metric, support::nearest(metric, kGradedMetrics)));
  const bool is_upper_limit = json.has("at_most");
  if (is_upper_limit == json.has("at_least")) json.refuse("it needs either at_most or at_least");
  return {metric, json[is_upper_limit ? "at_most" : "at_least"].number(), is_upper_limit};
}

Trial trial_in(const JsonPart& json, const fs::path& folder) {
  json.allow_only({"workload", "arguments", "goals"});
  Trial trial{json["workload"].text(), split_words(json.text_or("arguments", ""))};
  if (support::has_ending(trial.workload, ".json")) trial.workload = folder / trial.workload;
  // The teacher's mistake should not show as each student's.
  read_workload(shipped_or_own("workloads", trial.workload));
  for (const JsonPart& goal : json["goals"].elements()) trial.goals.push_back(goal_in(goal));
  if (trial.goals.empty()) json.refuse("it has no goals");
  return trial;
}

}  // namespace

std::string Goal::text() const {
  return fmt::format("{} at {} {:g}", metric, is_upper_limit ? "most" : "least", limit);
}

Words Trial::arguments_for(const std::string& script) const {
  Words words{"--workload", workload};
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.push_back("-XX:GCPolicy=" + script);
  return words;
}

Exercise::Exercise(const fs::path& path) {
  kExerciseFormat.read(path, [&](const JsonPart& json) {
    json.allow_only({"format", "version", "title", "task", "starter", "solution", "trials"});
    title = json["title"].text();
    if (json.has("task")) task = json["task"].texts();
    if (json.has("starter")) starter = path.parent_path() / json["starter"].text();
    for (const JsonPart& trial : json["trials"].elements()) trials.push_back(trial_in(trial, path.parent_path()));
    if (trials.empty()) throw Error("it has no trials");
  });
}

int Grade::score() const { return static_cast<int>(100 * std::ranges::count_if(marks, &Mark::is_met) / marks.size()); }

Grade grade_script(const Exercise& exercise, const std::string& script) {
  Grade grade;
  // Otherwise a file called `auto` would be graded as that policy.
  if (!support::has_ending(script, ".lua")) grade.error = "its name does not end in .lua";
  for (const Trial& trial : exercise.trials) {
    Json summary = Json::object();
    if (support::has_ending(script, ".lua")) {
      Words command = trial.arguments_for(script);
      command.insert(command.begin(), {own_executable(), "simulate", "--json", kInstructionLimit});
      const auto [exit, output] = capture({.command = command, .time_limit = kTrialTimeLimit});
      if (exit.failure.empty()) {
        summary = Json::parse(last_message(output));
      } else if (grade.error.empty()) {
        grade.error = exit.failure.starts_with("exit") ? last_message(output).substr(0, 1000) : exit.failure;
      }
    }
    for (const Goal& goal : trial.goals) {
      const double value = summary.value(goal.metric, std::nan(""));
      grade.marks.push_back({fs::path(trial.workload).stem().string() + ": " + goal.text(), value,
                             goal.is_upper_limit ? value <= goal.limit : value >= goal.limit});
    }
  }
  return grade;
}

}  // namespace lab
