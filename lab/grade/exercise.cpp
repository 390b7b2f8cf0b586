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
    "peak_used_mb", "mean_used_mb",   "peak_committed_mb", "mean_committed_mb", "minor_cycles", "major_cycles",
    "stalls",       "stall_total_ms", "paced_ms",          "gc_cpu_s",          "cpu_s",        "duration_s"};
/// None of them is a time.
constexpr std::string_view kCollectorMetrics[] = {"correct",      "copied_mb",    "scanned_objects", "min_heap_mb",
                                                  "minor_cycles", "major_cycles", "peak_used_mb"};
constexpr std::string_view kKinds[] = {"policy", "collector"};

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

void read_simulation(const JsonPart& json, const fs::path& folder, Trial& trial) {
  json.allow_only({"name", "workload", "arguments", "goals", "hidden", "all_or_nothing"});
  trial.workload = json["workload"].text();
  if (support::has_ending(trial.workload, ".json")) trial.workload = folder / trial.workload;
  // The teacher's mistake should not show as each student's.
  read_workload(shipped_or_own("workloads", trial.workload));
  trial.name = json.text_or("name", fs::path(trial.workload).stem());
}

void read_program(const JsonPart& json, const fs::path& folder, Trial& trial) {
  json.allow_only({"name", "jar", "arguments", "heap_mb", "expect", "goals", "hidden", "all_or_nothing"});
  trial.name = json["name"].text();
  trial.heap_mb = json["heap_mb"].whole(8, 4 << 20);
  trial.expected_output = json["expect"].text();
  if (json["arguments"].text().empty()) json["arguments"].refuse("it names no program");
  if (!json.has("jar")) return;
  trial.jar = fs::absolute(folder / json["jar"].text());
  open_input(trial.jar);
}

Trial trial_in(const JsonPart& json, const fs::path& folder, bool is_for_collectors) {
  Trial trial{.arguments = split_words(json.text_or("arguments", "")),
              .is_hidden = json.truth_or("hidden", false),
              .is_all_or_nothing = json.truth_or("all_or_nothing", false)};
  (is_for_collectors ? read_program : read_simulation)(json, folder, trial);
  using Names = std::span<const std::string_view>;
  for (const JsonPart& goal : json["goals"].elements())
    trial.goals.push_back(goal_in(goal, is_for_collectors ? Names(kCollectorMetrics) : Names(kSimulatedMetrics)));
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
  if (metric == "correct" && !is_upper_limit && limit == 1) return metric;
  return fmt::format("{} at {} {:g}", metric, is_upper_limit ? "most" : "least", limit);
}

Exercise::Exercise(const fs::path& path) : file(path) {
  kExerciseFormat.read(path, [&](const JsonPart& json) {
    json.allow_only(
        {"format", "version", "kind", "time_limit_s", "title", "task", "starter", "solution", "builtins", "trials"});
    is_for_collectors = json.has("kind") && choice_in(json["kind"], kKinds, "kind") == "collector";
    if (json.has("time_limit_s")) time_limit_s = json["time_limit_s"].number(0.001, 1e6);
    title = json["title"].text();
    if (json.has("task")) task = json["task"].texts();
    if (json.has("starter")) starter = path.parent_path() / json["starter"].text();
    if (json.has("solution")) solution = path.parent_path() / json["solution"].text();
    if (json.has("builtins")) builtins = builtins_in(json["builtins"]);
    for (const JsonPart& trial : json["trials"].elements())
      trials.push_back(trial_in(trial, path.parent_path(), is_for_collectors));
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

Words Exercise::vm_arguments(const Trial& trial, const std::string& collector, std::size_t heap_mb,
                             bool verifies) const {
  // What compiled code allocates depends on when it was compiled, and the size of a growing heap on the clock.
  Words words{"-XX:Collector=" + collector, "-Xint", fmt::format("-Xms{}m", heap_mb), fmt::format("-Xmx{}m", heap_mb)};
  if (verifies) words.emplace_back("-XX:+VerifyHeap");
  words.insert(words.end(), {"-cp", trial.jar.empty() ? data_path("benchmarks.jar") : trial.jar});
  words.insert(words.end(), trial.arguments.begin(), trial.arguments.end());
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
    const Words words =
        is_for_collectors ? vm_arguments(trial, "mine.cpp", trial.heap_mb, true) : simulation(trial, "mine.lua");
    text += fmt::format("\n{} {}\n", is_for_collectors ? "minivm" : "minivm-lab", printable(shell_text(words)));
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
