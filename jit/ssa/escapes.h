/// Escape analysis: which allocations are used for nothing but their fields, their lock and their identity.
#pragma once

#include <set>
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

/// An object, or an array of a few elements.
bool is_small_allocation(const Node& node);
/// The innermost states to which the code can deoptimise.
std::set<FrameState*> resumable_states(Graph& graph);
/// Deoptimising has to allocate the replaced objects after all, and throws if the heap is full. So an object must be
/// real if the program could catch that error and then use it.
void for_each_needed_to_recover(const FrameState& innermost, support::FunctionRef<void(Node*)> visit);

/// These two leave fewer objects escaping, and say whether they have changed anything.
bool see_through_boxes(Graph& graph);
bool sink_allocations(Graph& graph);

/// In reverse postorder. An object that is stored into another escapes, until that one has been replaced.
std::vector<Node*> find_local_allocations(Graph& graph);

}  // namespace jit
