#include "jit/quick/lifetimes.h"

#include <algorithm>

#include "jit/quick/preparation.h"

namespace jit::quick {
namespace {

constexpr std::int32_t kNoSlot = -1;

template <class Visit>
void for_each_need(const Node& node, const Visit& visit) {
  for_each_operand(node, visit);
  if (!node.can_deoptimize()) return;
  for_each_value(*node.state, [&](Node* value) {
    if (value->block) visit(value);
  });
}

}  // namespace

// Brandner and others, "Computing Liveness Sets for SSA-Form Programs": from each use, walk up to the definition.
Lifetimes::Lifetimes(const Graph& graph, const Layout& layout)
    : layout_(layout),
      live_in_(graph.block_count()),
      ending_(graph.node_count()),
      users_(graph.node_count()),
      positions_(graph.node_count()),
      phi_fed_by_(graph.node_count()),
      slots_(graph.node_count(), kNoSlot) {
  std::vector<std::vector<const Block*>> needed_in(graph.node_count());
  find_uses(needed_in);
  for (const Block* block : layout.order())
    for (Node* node : block->nodes) extend_to_definition(*node, std::move(needed_in[node->id]));

  std::vector<const Block*> marks(graph.node_count());
  for (const Block* block : layout.order()) {
    find_ends(*block, marks);
    assign_slots(*block);
  }
}

void Lifetimes::find_uses(std::vector<std::vector<const Block*>>& needed_in) {
  const auto need = [&](const Node* value, const Block* block) {
    std::vector<const Block*>& blocks = needed_in[value->id];
    if (value->block && value->block != block && (blocks.empty() || blocks.back() != block)) blocks.push_back(block);
  };
  std::uint32_t position = 0;
  for (const Block* block : layout_.order()) {
    for (const Node* node : block->nodes) {
      positions_[node->id] = position++;
      if (node->op == Op::phi) {
        for (std::size_t edge = 0; edge < node->inputs.size(); ++edge) {
          need(node->inputs[edge], block->predecessors[edge]);
          phi_fed_by_[node->inputs[edge]->id] = node;
        }
      } else {
        for_each_need(*node, [&](const Node* value) { need(value, block); });
        if (!is_call(*node)) for_each_operand(*node, [&](const Node* value) { users_[value->id].push_back(node); });
      }
    }
  }
}

void Lifetimes::extend_to_definition(Node& value, std::vector<const Block*> work) {
  while (!work.empty()) {
    const Block* block = work.back();
    work.pop_back();
    std::vector<Node*>& live = live_in_[block->id];
    if (block == value.block || (!live.empty() && live.back() == &value)) continue;
    live.push_back(&value);
    work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
  }
}

/// A value is marked with the block once it is known to be needed further on in it, or after it.
void Lifetimes::find_ends(const Block& block, std::vector<const Block*>& marks) {
  for (const Block* successor : block.successors) {
    for (const Node* value : live_into(*successor)) marks[value->id] = &block;
    for (const Node* phi : phis_of(*successor)) marks[phi->inputs[edge_between(block, *successor)]->id] = &block;
  }
  for (auto each = block.nodes.rbegin(); each != block.nodes.rend() && (*each)->op != Op::phi; ++each) {
    const auto end_unless_marked = [&](Node* value) {
      if (std::exchange(marks[value->id], &block) != &block) ending_[(*each)->id].push_back(value);
    };
    if ((*each)->type != Type::void_) end_unless_marked(*each);
    for_each_need(**each, end_unless_marked);
  }
}

/// In SSA form it is enough to avoid the values that are live at the definition. Sharing a slot with a phi saves a
/// move.
void Lifetimes::assign_slots(const Block& block) {
  std::vector<bool> is_taken(slot_count_);
  for (const Node* value : live_into(block)) is_taken[slot_of(*value)] = true;
  for (const Node* node : block.nodes) {
    for (const Node* value : ending_at(*node))
      if (value != node) is_taken[slot_of(*value)] = false;
    if (node->type == Type::void_) continue;

    std::int32_t& slot = slots_[node->id];
    const auto try_slot_of = [&](const Node* other) {
      if (slot == kNoSlot && other && slot_of(*other) != kNoSlot && !is_taken[slot_of(*other)]) slot = slot_of(*other);
    };
    try_slot_of(phi_fed_by_[node->id]);
    if (node->op == Op::phi) std::ranges::for_each(node->inputs, try_slot_of);
    if (slot == kNoSlot) slot = static_cast<std::int32_t>(std::ranges::find(is_taken, false) - is_taken.begin());
    if (slot == slot_count_) is_taken.resize(++slot_count_);
    is_taken[slot] = std::ranges::count(ending_at(*node), node) == 0;
  }
}

std::uint32_t Lifetimes::distance_to_use(const Node& value, const Node& node) const {
  const auto position_of = [&](const Node* user) { return positions_[user->id]; };
  const auto users = users_of(value);
  const auto next = std::ranges::lower_bound(users, position_of(&node), {}, position_of);
  return next == users.end() ? kNoUse : position_of(*next) - position_of(&node);
}

}  // namespace jit::quick
