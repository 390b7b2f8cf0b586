/// An exercise: goals that a script must meet in the simulator. docs/tutorial.md describes the file.
#pragma once

#include "lab/common/process.h"

namespace lab {

struct Goal {
  std::string metric;
  double limit;
  bool is_upper_limit;

  /// `peak_used_mb at most 400`
  std::string text() const;
};

struct Trial {
  std::string workload;  ///< its name, or the path of its file
  Words arguments;       ///< of simulate
  std::vector<Goal> goals;

  /// What `simulate` needs to run it on a script.
  Words arguments_for(const std::string& script) const;
};

struct Exercise {
  /// Throws Error.
  explicit Exercise(const fs::path& path);

  std::string title;
  std::vector<std::string> task;
  fs::path starter;
  std::vector<Trial> trials;
};

struct Grade {
  struct Mark {
    std::string goal;
    double value;  ///< NaN if the trial failed
    bool is_met;
  };

  std::vector<Mark> marks;  ///< for every goal of every trial
  std::string error;        ///< the first that ended a trial

  /// The share of the goals that are met, from 0 to 100.
  int score() const;
};

/// Each trial is a process of its own, so no script can stop the grading or affect another.
Grade grade_script(const Exercise& exercise, const std::string& script);

}  // namespace lab
