/// What is done to a graph between parsing and lowering. Whatever needs a model of the machine is for a back end.
#pragma once

#include "jit/ssa/graph.h"

namespace jit {

/// Removes phis that only ever see one value.
void remove_redundant_phis(Graph& graph);

/// Folds what has become constant since parsing, and removes the paths that can no longer be taken.
void fold_constants(Graph& graph);
/// The same, and also removes the computations, loads and checks that repeat earlier ones. Checks hoist no more after
/// it.
void remove_repetitions(Graph& graph);
/// Removes the edges that lead out of blocks which nothing reaches.
void remove_unreachable_blocks(Graph& graph);

/// Where a block only branches on a phi, sends the paths that bring a constant straight on.
void thread_jumps(Graph& graph);

/// Code that has inlined all its calls cannot recurse, so it need not check the stack or poll on entry.
void spare_entry_checks(Graph& graph);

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
