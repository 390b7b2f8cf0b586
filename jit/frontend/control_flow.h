/// The basic blocks of a method's register form, as seen from one starting point.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "classfile/register_code.h"

namespace jit {

class ControlFlow {
public:
  struct Block {
    std::uint32_t id;
    std::uint32_t start;
    std::uint32_t end;
    /// Edges to handlers count too.
    std::vector<Block*> successors;
    std::vector<Block*> predecessors;

    /// The target of an edge that closes a cycle. Only such a block has the other two.
    bool is_loop_header = false;
    std::vector<bool> body;      ///< by block id
    std::vector<bool> assigned;  ///< by register: whether it may differ between arrivals
  };

  ControlFlow(const classfile::RegisterCode& code, std::uint32_t start);

  /// The reachable blocks. Each comes after its predecessors, except for edges to loop headers.
  const std::vector<Block*>& order() const { return order_; }
  /// Whether every cycle can only be entered at its header.
  bool is_reducible() const { return is_reducible_; }
  std::size_t block_count() const { return blocks_.size(); }
  const Block& block_at(std::uint32_t index) const { return *block_of_[index]; }
  bool leaves_loop(std::uint32_t from_index, std::uint32_t to_index) const;

private:
  void find_blocks(std::uint32_t start);
  void find_loops();
  void find_assignments(Block& header) const;

  const classfile::RegisterCode& code_;
  std::deque<Block> blocks_;      ///< the first is empty, and leads to the starting point
  std::vector<Block*> block_of_;  ///< by instruction
  std::vector<Block*> order_;
  bool is_reducible_ = true;
};

}  // namespace jit
