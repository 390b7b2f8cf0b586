#include <cmath>

#include "lab/commands/commands.h"
#include "lab/common/error.h"
#include "lab/common/table.h"
#include "lab/grade/marking.h"

namespace lab {
namespace {

void list_exercises() {
  Table table({"Exercise", "Title"});
  for (const std::string& name : shipped_names("exercises"))
    table.add({name, Exercise(shipped_or_own("exercises", name)).title});
  fmt::print("{}", table.markdown());
}

void show_task(const Exercise& exercise) {
  fmt::print("{}", exercise.statement());
  if (!exercise.starter.empty()) fmt::print("\nStart from {}\n", exercise.starter.string());
}

std::string heading_of(const Grade::Mark& mark) { return mark.trial->name + ": " + mark.goal->text(); }

/// This may go to the student, so it keeps the hidden trials' goals and figures to itself.
void show_grade(const std::string& file, const Grade& grade) {
  fmt::print("{}: {}\n", printable(file), grade.score());
  if (!grade.error.empty()) fmt::print("  error   {}\n", printable(grade.error));
  for (const Grade::Mark& mark : grade.marks) {
    if (std::isnan(mark.value)) continue;
    const char* remark = mark.is_met()             ? (mark.counts ? "" : ", but it counts only with its trial's others")
                         : mark.goal->is_mandatory ? ", which is mandatory"
                                                   : "";
    fmt::print("  {:7} {}{}\n", mark.is_met() ? "met" : "missed",
               mark.trial->is_hidden ? "a hidden trial: " + mark.goal->metric
                                     : printable(heading_of(mark)) +
                                           (mark.goal->metric == "correct" ? "" : ": " + figure_text(mark.value)),
               remark);
  }
}

}  // namespace

int grade(const GradeOptions& options) {
  if (options.exercise.empty()) {
    list_exercises();
    return 0;
  }
  const Exercise exercise(shipped_or_own("exercises", options.exercise));
  require_other_file(options.csv, exercise.file);
  if (!options.package.empty()) {
    const fs::path file = write_package(exercise, options.package);
    fmt::print(
        "Students read the task with `minivm-lab grade {0}`, and try a file with `minivm-lab grade {0} FILE`, in {1}\n",
        shell_text({file.filename()}), options.package);
  } else if (options.submissions.empty()) {
    show_task(exercise);
  }

  if (exercise.is_for_collectors && !options.submissions.empty())
    fmt::print(stderr, "Grading compiles these files and runs them as native code, with all of your rights.\n");
  std::optional<Table> scores;
  for (const std::string& script : options.submissions) {
    require_other_file(options.csv, script);
    const Grade grade = grade_submission(exercise, script);
    show_grade(script, grade);
    std::vector<std::string> headings{"file", "score", "error"};
    Table::Row row{script, static_cast<double>(grade.score()), grade.error};
    for (const Grade::Mark& mark : grade.marks) {
      headings.push_back(heading_of(mark));
      row.emplace_back(mark.value);
    }
    (scores ? *scores : scores.emplace(headings)).add(std::move(row));
  }
  if (scores && !options.csv.empty()) write_text(options.csv, scores->csv());
  return 0;
}

}  // namespace lab
