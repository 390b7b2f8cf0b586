/// A workload fitted to a trace, and the one test of it that the trace allows: does the recorded policy do in the
/// model what it did in the run?
#pragma once

#include "gc/director/trace/reader.h"
#include "lab/common/json.h"
#include "lab/simulate/simulation.h"

namespace lab {

class Calibration {
public:
  /// Leaves the flags as the recorded run had them. Throws Error.
  Calibration(const std::string& trace, const Simulation& simulation);

  /// `recorded`, and either `simulated` and `error` or `failure`.
  Json json() const;
  /// The recorded run, its simulation, and `prediction` unless that is the same. The last has a note of the error.
  std::vector<Run> beside(Run prediction) const;

  gc::director::trace::Header header;
  Bytes soft_max_heap;
  Workload workload;

private:
  /// Each as a share of the recorded figure. One whose recorded figure is 0 is left out.
  Json errors() const;
  std::string verdict() const;

  Run recorded_;
  std::optional<Run> simulated_;
  std::string failure_;  ///< why there is no such run
};

}  // namespace lab
