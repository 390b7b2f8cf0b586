/// Where each value is live and used, and the slot of the frame that it has if it is ever saved.
///
/// A value is live while the interpreter may ask for it. Only a use by an instruction wants it in a register.
#pragma once

#include <span>
#include <vector>

#include "jit/quick/layout.h"

namespace jit::quick {

class Lifetimes {
public:
  Lifetimes(const Graph& graph, const Layout& layout);

  /// Without the block's own phis.
  std::span<Node* const> live_into(const Block& block) const { return live_in_[block.id]; }
  /// The values that nothing needs after this node. That may be its own result.
  std::span<Node* const> ending_at(const Node& node) const { return ending_[node.id]; }

  /// The instructions that use the value, in the order of the code.
  std::span<const Node* const> users_of(const Node& value) const { return users_[value.id]; }
  /// How far on from `node` the next of those is.
  std::uint32_t distance_to_use(const Node& value, const Node& node) const;
  static constexpr std::uint32_t kNoUse = UINT32_MAX;

  /// Values that are live together have different slots.
  std::int32_t slot_of(const Node& value) const { return slots_[value.id]; }
  std::int32_t slot_count() const { return slot_count_; }

private:
  void find_uses(std::vector<std::vector<const Block*>>& needed_in);
  void extend_to_definition(Node& value, std::vector<const Block*> work);
  void find_ends(const Block& block, std::vector<const Block*>& marks);
  void assign_slots(const Block& block);

  const Layout& layout_;
  std::vector<std::vector<Node*>> live_in_;  ///< by block id. The others are by node id
  std::vector<std::vector<Node*>> ending_;
  std::vector<std::vector<const Node*>> users_;
  std::vector<std::uint32_t> positions_;
  std::vector<const Node*> phi_fed_by_;
  std::vector<std::int32_t> slots_;
  std::int32_t slot_count_ = 0;
};

inline std::span<Node* const> phis_of(const Block& block) {
  return {block.nodes.begin(), std::ranges::find_if(block.nodes, [](const Node* node) { return node->op != Op::phi; })};
}

inline std::size_t edge_between(const Block& from, const Block& to) {
  return std::ranges::find(to.predecessors, &from) - to.predecessors.begin();
}

}  // namespace jit::quick
