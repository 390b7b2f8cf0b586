/// One run of a sweep, and the figures taken from it.
#pragma once

#include "lab/sweep/plan.h"

namespace lab {

using Metrics = std::map<std::string, double>;

struct Result {
  std::string failure;  ///< empty if it succeeded
  std::string host;
  Words command;
  Metrics metrics;           ///< none if it failed
  Words outputs;             ///< the files among its arguments that it wrote
  bool lacked_heap = false;  ///< it failed with an OutOfMemoryError or at its time limit. Not stored
  std::map<std::string, std::vector<double>> curves;  ///< of utilisation, in an evaluation

  Json to_json() const;
  static Result read(const fs::path& path);
};

/// Leaves the run's output, log and trace in `folder`. `heap_mb` is its -Xmx, unless 0. A run whose log
/// or trace is cut short has failed. Throws Error if its output cannot be written.
Result measure(const Plan& plan, const Job& job, const fs::path& folder, std::size_t heap_mb);

/// Throws Error unless this is a regular expression with a group.
void check_pattern(const std::string& pattern);

}  // namespace lab
