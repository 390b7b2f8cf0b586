#include "jit/ssa/loops.h"

#include <algorithm>
#include <span>

#include "jit/ssa/depth_first.h"

namespace jit {

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
Dominators::Dominators(Graph& graph)
    : order_(graph.reverse_postorder()), rank_(graph.block_count()), parent_(graph.block_count()) {
  for (std::size_t i = 0; i < order_.size(); ++i) rank_[order_[i]->id] = i;
  parent_[graph.entry()->id] = graph.entry();
  for (bool changed = true; changed;) {
    changed = false;
    for (const Block* block : std::span(order_).subspan(1)) {
      const Block* parent = nullptr;
      for (const Block* predecessor : block->predecessors)
        if (parent_[predecessor->id]) parent = parent ? common(parent, predecessor) : predecessor;
      changed |= std::exchange(parent_[block->id], parent) != parent;
    }
  }
}

const Block* Dominators::common(const Block* a, const Block* b) const {
  while (a != b) {
    const Block*& later = rank_[a->id] > rank_[b->id] ? a : b;
    later = parent_[later->id];
  }
  return a;
}

bool Dominators::dominates(const Block* dominator, const Block* block) const {
  while (rank_[block->id] > rank_[dominator->id]) block = parent_[block->id];
  return block == dominator;
}

std::vector<Loop> find_loops(Graph& graph, const Dominators& dominators) {
  std::vector<Loop> loops;
  for (Block* preheader : dominators.order()) {
    if (!preheader->loop_entry) continue;
    Block* header = preheader->successors[0];
    const auto latches = std::span(header->predecessors).subspan(1);
    const auto precedes_latches = [&](const Block* block) {
      return std::ranges::all_of(latches, [&](const Block* latch) { return dominators.dominates(block, latch); });
    };
    if (latches.empty() || !precedes_latches(header)) continue;

    Loop loop{.preheader = preheader, .header = header, .body = std::vector<bool>(graph.block_count())};
    for (Block* latch : latches) mark_loop_body(header, latch, loop.body);
    for (Block* block : dominators.order()) {
      if (!loop.contains(block)) continue;
      loop.blocks.push_back(block);
      if (precedes_latches(block)) loop.every_iteration.push_back(block);
    }
    loops.push_back(std::move(loop));
  }
  std::ranges::reverse(loops);
  return loops;
}

}  // namespace jit
