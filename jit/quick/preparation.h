#pragma once

#include "jit/ssa/graph.h"

namespace jit::quick {

/// Rewrites the graph so that each node that is left in a block is a few instructions:
/// - There are no refinements, and guards give no value.
/// - Each loop starts with a poll.
/// - The condition of a branch or guard, and a load that only that needs, are in no block. They are part of their user.
void prepare(Graph& graph);

/// The values in blocks that the node needs, for itself or for the nodes that are part of it.
template <class Visit>
void for_each_operand(const Node& node, const Visit& visit) {
  for (Node* input : node.inputs) input->block ? visit(input) : for_each_operand(*input, visit);
}

inline bool is_real(Type type) { return type == Type::float_ || type == Type::double_; }
inline bool is_wide(Type type) { return type == Type::long_ || type == Type::reference || type == Type::double_; }
/// Whether the access is to a gc::Slot, and so needs the collector's barriers.
inline bool touches_slot(const Node& access) {
  return access.access.type == Type::reference && access.inputs[0]->op != Op::thread;
}

}  // namespace jit::quick
