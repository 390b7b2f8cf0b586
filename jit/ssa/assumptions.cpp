// Whoever breaks an assumption waits for every thread to pass a safepoint. So one that held when a frame last looked
// may be used until the frame's next safepoint. The head of every loop counts as one.
#include <algorithm>

#include "jit/ssa/depth_first.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

/// Says whether it removed anything.
bool remove_needless_tests(Graph& graph, vm::Assumptions& assumptions) {
  bool has_removed = false;
  // A block that closes a cycle comes later, so it still counts as false at the head.
  std::vector<bool> holds_at_end(graph.block_count());
  for (Block* block : graph.reverse_postorder()) {
    bool holds = std::ranges::all_of(block->predecessors, [&](const Block* each) { return holds_at_end[each->id]; });
    std::vector<Node*> kept;
    for (Node* node : block->nodes) {
      if (holds && node->sole_method && node->refined_value()) {
        assumptions.assume_not_overridden(*node->sole_method);
        node->inputs = {node->refined_value()};
        node->op = Op::refine;
        node->state = nullptr;
        has_removed = true;
      }
      const bool is_needless = holds && node->tests_assumptions();
      has_removed |= is_needless;
      if (!is_needless) kept.push_back(node);
      holds = node->tests_assumptions() || (holds && !node->is_safepoint());
    }
    block->nodes = std::move(kept);
    holds_at_end[block->id] = holds;
  }
  return has_removed;
}

/// LLVM rotates loops. A poll that was placed afterwards could fall between a test and what the test allows.
void pin_polls(Graph& graph) {
  const std::vector<Block*> blocks = graph.reverse_postorder();
  std::vector<const Block*> watching;
  for (const Block* block : blocks)
    if (std::ranges::any_of(block->nodes,
                            [](const Node* node) { return node->tests_assumptions() || node->is_watched; }))
      watching.push_back(block);
  if (watching.empty()) return;

  std::vector<bool> is_seen(graph.block_count());
  for (Block* header : blocks) {
    std::vector<bool> body(graph.block_count());
    for (Block* predecessor : header->predecessors)
      if (!is_seen[predecessor->id]) mark_loop_body(header, predecessor, body);
    is_seen[header->id] = true;
    if (std::ranges::none_of(watching, [&](const Block* block) { return body[block->id]; })) continue;
    const auto first = std::ranges::find_if(header->nodes, [](const Node* node) { return node->op != Op::phi; });
    header->nodes.insert(first, graph.add({.op = Op::poll, .state = header->position, .block = header}));
  }
}

}  // namespace

void rely_on_assumptions(Graph& graph, vm::Assumptions& assumptions) {
  if (!remove_needless_tests(graph, assumptions) && graph.entry_test)
    std::erase(graph.entry_test->block->nodes, graph.entry_test);
  pin_polls(graph);
}

}  // namespace jit
