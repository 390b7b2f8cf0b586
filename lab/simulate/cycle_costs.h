/// What the collector's cycles cost in a recorded run.
#pragma once

#include "lab/simulate/contention.h"
#include "lab/simulate/workload.h"

namespace lab {

/// All but the costs of page faults.
model::Costs fit_cycle_costs(const History& history, const Contention& contention);

/// Some objects are dearer to trace than others. This is what the cycles nearest to `position` cost, as a multiple of
/// what `costs` predicts. They are in the order of their positions.
double cost_factor_at(double position, std::span<const History::CycleCost> cycles, const model::Costs& costs);

}  // namespace lab
