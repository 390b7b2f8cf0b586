#include <algorithm>

#include "jit/ssa/passes.h"

namespace jit {

void remove_redundant_phis(Graph& graph) {
  const std::vector<Block*> blocks = graph.reverse_postorder();
  std::vector<Node*> replacements(graph.node_count());
  const auto current = [&](Node* node) {
    while (replacements[node->id]) node = replacements[node->id];
    return node;
  };
  const auto replace_if_redundant = [&](Node* phi) {
    if (phi->op != Op::phi) return false;
    Node* only = nullptr;
    for (Node* input : phi->inputs) {
      if (current(input) == phi || current(input) == only) continue;
      if (only) return false;
      only = current(input);
    }
    replacements[phi->id] = only;
    return true;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (Block* block : blocks) changed |= std::erase_if(block->nodes, replace_if_redundant) > 0;
  }
  graph.replace_uses(current);
}

void remove_unreachable_blocks(Graph& graph) {
  const std::vector<Block*> blocks = graph.reverse_postorder();
  std::vector<bool> is_reachable(graph.block_count());
  for (const Block* block : blocks) is_reachable[block->id] = true;
  for (Block* block : blocks)
    for (std::size_t edge = block->predecessors.size(); edge-- > 0;)
      if (!is_reachable[block->predecessors[edge]->id]) Graph::disconnect(block->predecessors[edge], block);
  remove_redundant_phis(graph);
}

void spare_entry_checks(Graph& graph) {
  for (const Block* block : graph.reverse_postorder())
    if (std::ranges::count(block->nodes, Op::call, &Node::op) != 0) return;
  for (Node* branch : graph.entry_checks) branch->inputs = {graph.add({.op = Op::constant, .type = Type::boolean})};
}

std::size_t remove_dead_nodes(Graph& graph) {
  const std::vector<Block*> blocks = graph.reverse_postorder();
  std::vector<bool> is_needed(graph.node_count());
  std::vector<Node*> work;
  const auto need = [&](Node* node) {
    if (!is_needed[node->id]) work.push_back(node);
    is_needed[node->id] = true;
  };
  for (Block* block : blocks) {
    for (Node* node : block->nodes)
      if (node->op > Op::load || (node->op == Op::load && node->access.order >= Order::opaque)) need(node);
    if (block->loop_entry) for_each_value(*block->loop_entry, need);
  }
  while (!work.empty()) {
    const Node* node = work.back();
    work.pop_back();
    for_each_use(*node, need);
  }

  std::size_t count = 0;
  for (Block* block : blocks) {
    std::erase_if(block->nodes, [&](const Node* node) { return !is_needed[node->id]; });
    count += block->nodes.size();
  }
  return count;
}

}  // namespace jit
