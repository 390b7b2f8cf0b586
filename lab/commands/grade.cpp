#include <cmath>

#include "lab/commands/commands.h"
#include "lab/common/error.h"
#include "lab/common/table.h"
#include "lab/simulate/exercise.h"

namespace lab {
namespace {

void list_exercises() {
  Table table({"Exercise", "Title"});
  for (const std::string& name : shipped_names("exercises"))
    table.add({name, Exercise(shipped_or_own("exercises", name)).title});
  fmt::print("{}", table.markdown());
}

void show_task(const Exercise& exercise) {
  fmt::print("{}\n\n", printable(exercise.title));
  for (const std::string& line : exercise.task) fmt::print("{}\n", printable(line));
  for (const Trial& trial : exercise.trials) {
    fmt::print("\nminivm-lab simulate {}\n", shell_text(trial.arguments_for("mine.lua")));
    for (const Goal& goal : trial.goals) fmt::print("  {}\n", goal.text());
  }
  if (!exercise.starter.empty()) fmt::print("\nStart from {}\n", exercise.starter.string());
}

void show_grade(const std::string& script, const Grade& grade) {
  fmt::print("{}: {}\n", printable(script), grade.score());
  if (!grade.error.empty()) fmt::print("  error   {}\n", printable(grade.error));
  for (const auto& [goal, value, is_met] : grade.marks)
    if (!std::isnan(value))
      fmt::print("  {:7} {}: {}\n", is_met ? "met" : "missed", printable(goal), figure_text(value));
}

}  // namespace

int grade(const GradeOptions& options) {
  if (options.exercise.empty()) {
    list_exercises();
    return 0;
  }
  const Exercise exercise(shipped_or_own("exercises", options.exercise));
  if (options.submissions.empty()) show_task(exercise);

  std::optional<Table> scores;
  for (const std::string& script : options.submissions) {
    require_other_file(options.csv, script);
    const Grade grade = grade_script(exercise, script);
    show_grade(script, grade);
    std::vector<std::string> headings{"file", "score", "error"};
    Table::Row row{script, static_cast<double>(grade.score()), grade.error};
    for (const Grade::Mark& mark : grade.marks) {
      headings.push_back(mark.goal);
      row.emplace_back(mark.value);
    }
    (scores ? *scores : scores.emplace(headings)).add(std::move(row));
  }
  if (scores && !options.csv.empty()) write_text(options.csv, scores->csv());
  return 0;
}

}  // namespace lab
