#include "lab/grade/exercise.h"

#include <fmt/format.h>

#include "gc/director/lua/script.h"
#include "lab/common/table.h"
#include "lab/simulate/workload.h"
#include "support/text.h"

namespace lab {
namespace {

constexpr double kMostWeight = 1e6;
constexpr std::string_view kSimulatedMetrics[] = {
    "peak_used_mb", "mean_used_mb", "peak_committed_mb", "mean_committed_mb", "minor_cycles",
    "major_cycles", "stalls",       "stall_total_ms",    "gc_cpu_s",          "cpu_s",
    "duration_s"};

std::string choice_in(const JsonPart& json, std::span<const std::string_view> choices, std::string_view what) {
  std::string name = json.text();
  if (std::ranges::count(choices, name) == 0)
    json.refuse(fmt::format("unknown {} '{}'. Did you mean '{}'?", what, name, support::nearest(name, choices)));
  return name;
}

Goal goal_in(const JsonPart& json, std::span<const std::string_view> metrics) {
  json.allow_only({"metric", "at_most", "at_least", "weight", "mandatory"});
  const bool is_upper_limit = json.has("at_most");
  if (is_upper_limit == json.has("at_least")) json.refuse("it needs either at_most or at_least");
  return {choice_in(json["metric"], metrics, "metric"), json[is_upper_limit ? "at_most" : "at_least"].number(),
          is_upper_limit, json.has("weight") ? json["weight"].number(0, kMostWeight) : 1,
          json.truth_or("mandatory", false)};
}

Trial trial_in(const JsonPart& json, const fs::path& folder) {
  json.allow_only({"name", "workload", "arguments", "goals", "hidden", "all_or_nothing"});
  Trial trial{.workload = json["workload"].text(),
              .arguments = split_words(json.text_or("arguments", "")),
              .is_hidden = json.truth_or("hidden", false),
              .is_all_or_nothing = json.truth_or("all_or_nothing", false)};
  if (support::has_ending(trial.workload, ".json")) trial.workload = folder / trial.workload;
  // The teacher's mistake should not show as each student's.
  read_workload(shipped_or_own("workloads", trial.workload));
  trial.name = json.text_or("name", fs::path(trial.workload).stem());
  for (const JsonPart& goal : json["goals"].elements()) trial.goals.push_back(goal_in(goal, kSimulatedMetrics));
  if (trial.goals.empty()) json.refuse("it has no goals");
  return trial;
}

Words builtins_in(const JsonPart& json) {
  const Words known = gc::director::lua::built_in_names();
  Words names;
  for (const JsonPart& name : json.elements())
    names.push_back(choice_in(name, std::vector<std::string_view>(known.begin(), known.end()), "built-in"));
  return names;
}

}  // namespace

std::string Goal::text() const {
  return fmt::format("{} at {} {:g}", metric, is_upper_limit ? "most" : "least", limit);
}

Exercise::Exercise(const fs::path& path) : file(path) {
  kExerciseFormat.read(path, [&](const JsonPart& json) {
    json.allow_only({"format", "version", "title", "task", "starter", "solution", "builtins", "trials"});
    title = json["title"].text();
    if (json.has("task")) task = json["task"].texts();
    if (json.has("starter")) starter = path.parent_path() / json["starter"].text();
    if (json.has("solution")) solution = path.parent_path() / json["solution"].text();
    if (json.has("builtins")) builtins = builtins_in(json["builtins"]);
    for (const JsonPart& trial : json["trials"].elements()) trials.push_back(trial_in(trial, path.parent_path()));
    if (trials.empty()) throw Error("it has no trials");
  });
}

Words Exercise::simulation(const Trial& trial, const std::string& script) const {
  Words words{"simulate", "--workload", trial.workload};
  words.insert(words.end(), trial.arguments.begin(), trial.arguments.end());
  if (builtins)
    words.push_back(
        fmt::format("-XX:GCScriptBuiltins={}", builtins->empty() ? "none" : fmt::to_string(fmt::join(*builtins, ","))));
  words.push_back("-XX:GCPolicy=" + script);
  return words;
}

std::string Exercise::statement() const {
  std::string text = printable(title) + "\n\n";
  for (const std::string& line : task) text += printable(line) + '\n';
  if (builtins)
    text += builtins->empty() ? "You may not use builtin.\n"
                              : fmt::format("Of builtin, you may use only {}.\n", fmt::join(*builtins, ", "));
  for (const Trial& trial : trials) {
    if (trial.is_hidden) continue;
    text += fmt::format("\nminivm-lab {}\n", printable(shell_text(simulation(trial, "mine.lua"))));
    for (const Goal& goal : trial.goals)
      text += fmt::format("  {}{}{}\n", goal.text(), goal.weight != 1 ? fmt::format(", weight {:g}", goal.weight) : "",
                          goal.is_mandatory ? ", mandatory" : "");
    if (trial.is_all_or_nothing) text += "  These count only together.\n";
  }
  if (const auto hidden = std::ranges::count_if(trials, &Trial::is_hidden))
    text += fmt::format("\nThe grade also has {} hidden trial{}.\n", hidden, hidden > 1 ? "s" : "");
  return text;
}

}  // namespace lab
