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
