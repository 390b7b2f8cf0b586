/// Running a submission's trials, and its score.
#pragma once

#include "lab/grade/exercise.h"

namespace lab {

struct Grade {
  struct Mark {
    const Trial* trial;
    const Goal* goal;
    double value;  ///< NaN if the trial failed
    bool counts;   ///< it is met, and so are the others if its trial needs them all

    bool is_met() const { return goal->is_met_by(value); }
    bool is_fatal() const { return goal->is_mandatory && !is_met(); }
  };

  std::vector<Mark> marks;  ///< for every goal of every trial
  std::string error;        ///< the first that ended a trial

  /// The share of the weight that counts, from 0 to 100. It is 0 if a mandatory goal is missed.
  int score() const;
};

/// Each trial is a process of its own, so no submission can stop the grading or affect another. The exercise must
/// outlive the grade.
Grade grade_submission(const Exercise& exercise, const std::string& file);

}  // namespace lab
