#include "jit/quick/layout.h"

#include <algorithm>
#include <set>

#include "jit/ssa/depth_first.h"

namespace jit::quick {
namespace {

constexpr double kColdFrequency = 0.002;
/// A block that runs less often than this share of another does not get in that one's way.
constexpr double kMinorShare = 0.25;

}  // namespace

Layout::Layout(Graph& graph) : rank_(graph.block_count()), innermost_(graph.block_count()) {
  const std::vector<Block*> blocks = graph.reverse_postorder();
  for (std::size_t rank = 0; rank < blocks.size(); ++rank) rank_[blocks[rank]->id] = rank;
  find_loops(graph.block_count(), blocks);
  place_blocks(blocks);
}

void Layout::find_loops(std::size_t block_count, const std::vector<Block*>& blocks) {
  std::vector<const Block*> callers;
  for (const Block* block : blocks)
    if (std::ranges::any_of(block->nodes, [](const Node* node) { return is_call(*node); })) callers.push_back(block);

  for (Block* header : blocks) {
    for (Block* latch : header->predecessors) {
      if (rank_[latch->id] < rank_[header->id]) continue;
      Loop& loop = loops_[header->id];
      loop.body.resize(block_count);
      mark_loop_body(header, latch, loop.body);
      header->frequency = std::max(header->frequency, latch->frequency);
    }
  }
  for (Block* header : blocks) {
    if (!loops_.contains(header->id)) continue;
    Loop& loop = loops_[header->id];
    double calls = 0;
    for (const Block* caller : callers) calls += loop.body[caller->id] ? caller->frequency : 0;
    loop.makes_calls = calls > kMinorShare * header->frequency;
    for (const Block* block : blocks)
      if (loop.body[block->id]) innermost_[block->id] = &loop;
  }
}

void Layout::place_blocks(const std::vector<Block*>& blocks) {
  std::vector<bool> is_placed(rank_.size());
  std::set<std::pair<bool, std::size_t>> waiting{{false, 0}};  // whether it is cold, and its rank
  while (!waiting.empty()) {
    Block* block = blocks[waiting.extract(waiting.begin()).value().second];
    for (; block && !is_placed[block->id]; block = best_successor(*block, is_placed)) {
      is_placed[block->id] = true;
      order_.push_back(block);
      for (const Block* each : block->successors)
        if (!is_placed[each->id]) waiting.emplace(each->frequency < kColdFrequency, rank_[each->id]);
    }
  }
}

/// Null at a merge that should wait for another of its paths.
Block* Layout::best_successor(const Block& block, const std::vector<bool>& is_placed) const {
  const Node& last = *block.nodes.back();
  if (last.op == Op::branch) return block.successors[last.probability >= 0.5F ? 0 : 1];
  if (last.op != Op::jump) return nullptr;
  Block* next = block.successors[0];
  const auto is_awaited = [&](const Block* other) {
    return !is_placed[other->id] && rank_[other->id] < rank_[next->id] &&
           other->frequency > kMinorShare * block.frequency;
  };
  return std::ranges::any_of(next->predecessors, is_awaited) ? nullptr : next;
}

const Layout::Loop* Layout::loop_headed_by(const Block& block) const {
  const auto found = loops_.find(block.id);
  return found == loops_.end() ? nullptr : &found->second;
}

bool Layout::has_loop_without_calls() const {
  return std::ranges::any_of(loops_, [](const auto& each) { return !each.second.makes_calls; });
}

}  // namespace jit::quick
