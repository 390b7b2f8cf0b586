#include "lab/grade/marking.h"

#include "lab/grade/collector_trial.h"
#include "support/text.h"

namespace lab {
namespace {

/// Instructions are counted alike on every machine. This many let a script's trial take a few seconds at most, so the
/// time limit is left only what the count misses.
constexpr const char* kInstructionLimit = "-XX:GCScriptInstructionLimit=20000";
constexpr std::size_t kLongestError = 1000;

/// A summary, as `report --json` has it. Throws Error if the script fails.
Json simulate_trial(const Exercise& exercise, const Trial& trial, const std::string& script) {
  // Otherwise a file called `auto` would be graded as that policy.
  if (!support::has_ending(script, ".lua")) throw Error("its name does not end in .lua");
  Words command = exercise.simulation(trial, script);
  command.insert(command.begin() + 1, {"--json", kInstructionLimit});
  command.insert(command.begin(), own_executable());
  const auto [exit, output] = capture({.command = command, .time_limit = support::Seconds(exercise.time_limit_s)});
  if (!exit.failure.empty()) throw Error("{}", exit.failure.starts_with("exit") ? last_message(output) : exit.failure);
  return Json::parse(last_message(output));
}

}  // namespace

int Grade::score() const {
  double earned = 0;
  double all = 0;
  for (const Mark& mark : marks) {
    if (mark.is_fatal()) return 0;
    all += mark.goal->weight;
    if (mark.counts) earned += mark.goal->weight;
  }
  if (all == 0) return std::ranges::all_of(marks, &Mark::counts) ? 100 : 0;
  // Weights such as 0.1 have no exact sum.
  return static_cast<int>(to_millionths(100 * earned / all));
}

Grade grade_submission(const Exercise& exercise, const std::string& file) {
  Grade grade;
  std::optional<CollectorTrials> collector;
  if (exercise.is_for_collectors) collector.emplace(exercise, file);
  for (const Trial& trial : exercise.trials) {
    Json figures = Json::object();
    try {
      // A collector that hangs would otherwise take its time limit in every trial, for a score that is settled.
      const bool is_settled =
          collector && !grade.error.empty() && std::ranges::any_of(grade.marks, &Grade::Mark::is_fatal);
      if (!is_settled) figures = collector ? Json(collector->run(trial)) : simulate_trial(exercise, trial, file);
    } catch (const Error& error) {
      // A submission could put what it saw of a hidden trial into its message.
      if (grade.error.empty())
        grade.error =
            trial.is_hidden ? "it failed in a hidden trial" : std::string(error.what()).substr(0, kLongestError);
    }
    const auto value_of = [&](const Goal& goal) { return figures.value(goal.metric, std::nan("")); };
    const auto is_met = [&](const Goal& goal) { return goal.is_met_by(value_of(goal)); };
    for (const Goal& goal : trial.goals)
      grade.marks.push_back({&trial, &goal, value_of(goal),
                             trial.is_all_or_nothing ? std::ranges::all_of(trial.goals, is_met) : is_met(goal)});
  }
  return grade;
}

}  // namespace lab
