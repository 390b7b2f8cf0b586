/// Escape analysis: which allocations are used for nothing but their fields, their lock and their identity.
#pragma once

#include <vector>

#include "jit/ssa/graph.h"

namespace jit {

/// What a node does with an object that is one of its inputs.
enum class Usage : std::uint8_t {
  escapes,
  passes_on,  ///< a refinement, or a guard's value
  compares,
  keeps_alive,
  reads_class,
  reads_length,
  reads_field,
  writes_field,
  locks,
  unlocks,
  locks_slowly,  ///< the call behind either of those
};

/// `allocation` is what input number `input` of `user` is a refinement of.
Usage usage_of(const Node& user, std::size_t input, const Node& allocation);
/// For reads_field and writes_field.
std::uint32_t offset_of(const Node& access);

/// In reverse postorder. An object that is stored into another escapes, until that one has been replaced.
std::vector<Node*> find_local_allocations(Graph& graph);

}  // namespace jit
