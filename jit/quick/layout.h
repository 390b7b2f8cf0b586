/// The order of the blocks in the code: each is followed by its likeliest successor, and rare ones come last.
#pragma once

#include <map>
#include <vector>

#include "jit/ssa/graph.h"

namespace jit::quick {

class Layout {
public:
  explicit Layout(Graph& graph);

  /// Each block but the entry comes after at least one of its predecessors, and so after its dominators.
  const std::vector<Block*>& order() const { return order_; }

  struct Loop {
    std::vector<bool> body;    ///< by block id
    bool makes_calls = false;  ///< in many of its iterations
  };
  /// Null unless the block is the target of an edge that closes a cycle.
  const Loop* loop_headed_by(const Block& block) const;
  const Loop* innermost_loop_of(const Block& block) const { return innermost_[block.id]; }
  bool has_loop_without_calls() const;

private:
  void find_loops(std::size_t block_count, const std::vector<Block*>& blocks);
  void place_blocks(const std::vector<Block*>& blocks);
  Block* best_successor(const Block& block, const std::vector<bool>& is_placed) const;

  std::vector<std::size_t> rank_;  ///< by block id: the place in reverse postorder
  std::vector<Block*> order_;
  std::map<std::uint32_t, Loop> loops_;  ///< by the header's id
  std::vector<const Loop*> innermost_;   ///< by block id
};

inline bool is_call(const Node& node) { return node.op >= Op::call && node.op <= Op::call_leaf; }

}  // namespace jit::quick
