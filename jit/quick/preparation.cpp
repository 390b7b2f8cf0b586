#include "jit/quick/preparation.h"

#include <algorithm>
#include <cstring>

#include "jit/ssa/passes.h"

namespace jit::quick {
namespace {

void copy_bytes(vm::Thread& /*thread*/, const std::byte* from, std::int64_t from_offset, std::byte* to,
                std::int64_t to_offset, std::size_t count) {
  std::memmove(to + to_offset, from + from_offset, count);
}

bool widens_class_word(const Node& node) {
  if (node.op != Op::arithmetic || node.arithmetic != classfile::Op::convert || node.type != Type::long_) return false;
  const Node& word = *node.inputs[0];
  return word.op == Op::load && word.access.alias == kVmMemory && word.access.order == Order::immutable &&
         word.inputs[0]->type == Type::reference && word.bits == 0;
}

void rewrite(Graph& graph, const Block& block, std::size_t index) {
  Node& node = *block.nodes[index];
  if (node.op == Op::guard && node.refined_value()) {
    node.inputs.pop_back();
    node.type = Type::void_;
  }
  if ((node.op == Op::guard || node.op == Op::branch) && !node.inputs.empty() &&
      may_repeat_test(*node.inputs[0], block, index)) {
    node.inputs[0] = graph.add(*node.inputs[0]);
    node.inputs[0]->block = nullptr;
  } else if (node.op == Op::copy) {
    node.op = Op::call_leaf;
    node.bits = reinterpret_cast<std::intptr_t>(copy_bytes);
  } else if (widens_class_word(node)) {
    // Loading 32 bits clears the others.
    const Node& word = *node.inputs[0];
    node = {.op = Op::load,
            .type = Type::long_,
            .inputs = word.inputs,
            .access = word.access,
            .id = node.id,
            .block = node.block};
  }
}

/// Whether one instruction can compare the memory that the load reads with `other`.
bool is_comparable_in_place(const Node& load, const Node& other) {
  if (load.op != Op::load || is_real(load.type) || touches_slot(load) || load.access.alias == kAnyMemory) return false;
  return load.access.type == load.type ||
         (load.access.type == Type::int_ && other.is_constant() && other.bits >= 0 && other.bits <= INT32_MAX);
}

void fold_loads_into_tests(Graph& graph, const std::vector<Block*>& blocks) {
  std::vector<std::uint32_t> uses(graph.node_count());
  const auto count = [&](const Node* used) { ++uses[used->id]; };
  for (const Block* block : blocks) {
    for (const Node* node : block->nodes) {
      for_each_operand(*node, count);
      if (node->can_deoptimize()) for_each_value(*node->state, count);
    }
  }
  for (Block* block : blocks) {
    for (std::size_t i = 1; i < block->nodes.size(); ++i) {
      const std::vector<Node*>& inputs = block->nodes[i]->inputs;
      Node* previous = block->nodes[i - 1];
      if (inputs.empty() || inputs[0]->op != Op::test || inputs[0]->block || uses[previous->id] != 1) continue;
      const std::vector<Node*>& sides = inputs[0]->inputs;
      if (std::ranges::count(sides, previous) == 1 && is_comparable_in_place(*previous, *sides[sides[0] == previous]))
        previous->block = nullptr;
    }
    std::erase_if(block->nodes, [](const Node* node) { return !node->block; });
  }
}

void add_polls(Graph& graph, const std::vector<Block*>& blocks) {
  std::vector<bool> is_seen(graph.block_count());
  for (Block* block : blocks) {
    const bool heads_loop =
        std::ranges::any_of(block->predecessors, [&](const Block* each) { return !is_seen[each->id]; });
    is_seen[block->id] = true;
    const auto first = std::ranges::find_if(block->nodes, [](const Node* node) { return node->op != Op::phi; });
    if (heads_loop && (*first)->op != Op::poll)
      block->nodes.insert(first, graph.add({.op = Op::poll, .state = block->position, .block = block}));
  }
}

}  // namespace

void prepare(Graph& graph) {
  graph.replace_uses([](Node* node) { return node->unrefined(); });
  const std::vector<Block*> blocks = graph.reverse_postorder();
  for (const Block* block : blocks)
    for (std::size_t index = 0; index < block->nodes.size(); ++index) rewrite(graph, *block, index);
  remove_dead_nodes(graph);
  fold_loads_into_tests(graph, blocks);
  add_polls(graph, blocks);
}

}  // namespace jit::quick
