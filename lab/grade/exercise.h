/// An exercise: goals that a submission must meet in a number of trials. docs/grading.md describes the file.
#pragma once

#include "lab/common/json.h"
#include "lab/common/process.h"

namespace lab {

inline constexpr Format kExerciseFormat{"minivm-exercise", 2};

struct Goal {
  std::string metric;
  double limit;
  bool is_upper_limit;
  double weight = 1;
  bool is_mandatory = false;  ///< a submission that misses it scores 0

  bool is_met_by(double value) const { return is_upper_limit ? value <= limit : value >= limit; }
  /// `peak_used_mb at most 400`
  std::string text() const;
};

struct Trial {
  std::string name;
  Words arguments;       ///< of simulate; or the VM's, and then the program's
  std::string workload;  ///< for a policy: its name, or the path of its file
  fs::path jar;          ///< for a collector, as are the next two
  std::size_t heap_mb = 0;
  std::string expected_output;
  std::vector<Goal> goals;
  bool is_hidden = false;
  bool is_all_or_nothing = false;  ///< its goals count only if all of them are met
};

struct Exercise {
  /// Throws Error.
  explicit Exercise(const fs::path& path);

  /// What follows `minivm-lab` to run a trial on a script.
  Words simulation(const Trial& trial, const std::string& script) const;
  /// What follows `minivm` to run a trial on a collector.
  Words vm_arguments(const Trial& trial, const std::string& collector, std::size_t heap_mb, bool verifies) const;
  /// The task and the goals, but for the hidden trials'.
  std::string statement() const;

  fs::path file;
  bool is_for_collectors = false;
  double time_limit_s = 60;  ///< of each run
  std::string title;
  std::vector<std::string> task;
  fs::path starter;
  fs::path solution;
  std::optional<Words> builtins;  ///< the only ones that a script may call
  std::vector<Trial> trials;
};

/// Writes what students need into `folder`: no solution, and no hidden trial. Returns the path of their exercise file.
fs::path write_package(const Exercise& exercise, const fs::path& folder);

}  // namespace lab
