/// The trials of a collector: real runs of minivm under -XX:+VerifyHeap, in which work is counted and never timed.
///
/// The submission is native code with all of the user's rights. A process of its own keeps its mistakes from the other
/// submissions, but not its malice.
#pragma once

#include "lab/grade/exercise.h"
#include "lab/sweep/measure.h"

namespace lab {

class CollectorTrials {
public:
  CollectorTrials(const Exercise& exercise, const std::string& file);

  /// Throws Error with the cause, unless the program runs correctly.
  Metrics run(const Trial& trial);

private:
  /// Also starts the VM with it.
  void compile();
  Result run_in(const Trial& trial, Words command);

  const Exercise& exercise_;
  std::string file_;
  TemporaryFolder folder_;
  std::optional<std::string> compiler_error_;  ///< once it has been compiled; empty if that succeeded
};

}  // namespace lab
