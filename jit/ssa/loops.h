/// The dominators and loops of a graph.
#pragma once

#include <vector>

#include "jit/ssa/graph.h"

namespace jit {

class Dominators {
public:
  explicit Dominators(Graph& graph);

  const std::vector<Block*>& order() const { return order_; }
  /// Whether every path to `block` passes `dominator`, which may be the same block.
  bool dominates(const Block* dominator, const Block* block) const;
  /// The nearest other block that dominates it. The entry's is itself.
  const Block* parent_of(const Block* block) const { return parent_[block->id]; }

private:
  const Block* common(const Block* a, const Block* b) const;

  std::vector<Block*> order_;         ///< reverse postorder
  std::vector<std::size_t> rank_;     ///< by id: the place in that order
  std::vector<const Block*> parent_;  ///< by id: the immediate dominator
  /// By id: numbers that a block shares with those that it dominates, and with no others. The first is its own.
  std::vector<std::pair<std::size_t, std::size_t>> range_;
};

/// A loop with one way in.
struct Loop {
  Block* preheader;  ///< has a Block::loop_entry, and is the header's first predecessor
  Block* header;
  std::vector<Block*> blocks;           ///< in reverse postorder
  std::vector<Block*> every_iteration;  ///< those that an iteration cannot end without
  std::vector<bool> body;               ///< by id

  bool contains(const Block* block) const { return body[block->id]; }
  bool is_invariant(const Node* node) const { return !node->block || !contains(node->block); }
};

/// Inner loops come before those around them.
std::vector<Loop> find_loops(Graph& graph, const Dominators& dominators);

}  // namespace jit
