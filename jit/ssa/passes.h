/// What is done to a graph between parsing and lowering. General optimisation is left to LLVM.
#pragma once

#include "jit/ssa/graph.h"

namespace jit {

/// Removes phis that only ever see one value.
void remove_redundant_phis(Graph& graph);

/// Turns the fields of objects that never leave the compiled code into values, and drops their locking.
void replace_objects_by_scalars(Graph& graph);

/// Moves a loop's invariant guards and loads before it, and replaces the bounds checks on its counter with one there.
void hoist_checks(Graph& graph);

/// Where no safepoint has come since the assumptions were last known to hold, removes their tests, and the guards that
/// one more assumption can replace. Then pins the polls of the loops that still test anything after a safepoint.
void rely_on_assumptions(Graph& graph, vm::Assumptions& assumptions);

/// Removes nodes that nothing needs, and returns how many remain.
std::size_t remove_dead_nodes(Graph& graph);

}  // namespace jit
