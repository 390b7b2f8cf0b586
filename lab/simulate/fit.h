#pragma once

#include "lab/simulate/history.h"
#include "lab/simulate/workload.h"

namespace lab {

/// The workload that would have left this history, with the recorded policy's effects taken out as far as they can be.
/// docs/simulator.md gives the method and its error. Throws Error if no cycle ran.
Workload fit_workload(const History& history);

}  // namespace lab
