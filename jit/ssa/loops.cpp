#include "jit/ssa/loops.h"

#include <algorithm>
#include <span>

#include "jit/ssa/depth_first.h"

namespace jit {

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
Dominators::Dominators(Graph& graph)
    : order_(graph.reverse_postorder()),
      rank_(graph.block_count()),
      parent_(graph.block_count()),
      range_(graph.block_count()) {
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

  std::vector<std::size_t> sizes(graph.block_count(), 1);
  for (std::size_t i = order_.size() - 1; i > 0; --i) sizes[parent_[order_[i]->id]->id] += sizes[order_[i]->id];
  range_[graph.entry()->id] = {0, 1};
  for (const Block* block : std::span(order_).subspan(1)) {
    std::size_t& next = range_[parent_[block->id]->id].second;
    range_[block->id] = {next, next + 1};
    next += sizes[block->id];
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
  const auto [first, end] = range_[dominator->id];
  return range_[block->id].first >= first && range_[block->id].first < end;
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
