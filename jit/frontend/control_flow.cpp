#include "jit/frontend/control_flow.h"

#include <algorithm>

#include "jit/ssa/depth_first.h"

namespace jit {

ControlFlow::ControlFlow(const classfile::RegisterCode& code, std::uint32_t start) : code_(code) {
  find_blocks(start);
  order_ = reverse_postorder(&blocks_.front(), blocks_.size());
  for (Block* block : order_)
    for (Block* successor : block->successors) successor->predecessors.push_back(block);
  find_loops();
  order_.erase(order_.begin());
}

void ControlFlow::find_blocks(std::uint32_t start) {
  const auto count = static_cast<std::uint32_t>(code_.instructions.size());
  std::vector<bool> is_leader(count + 1);
  is_leader[0] = is_leader[start] = true;
  for (const classfile::Handler& handler : code_.handlers) is_leader[handler.target] = true;
  for (std::uint32_t index = 0; index < count; ++index) {
    const classfile::Op op = code_.instructions[index].op;
    if (op < classfile::Op::jump || op > classfile::Op::throw_) continue;
    is_leader[index + 1] = true;
    code_.for_each_successor(index, [&](std::uint32_t target) { is_leader[target] = true; });
  }

  blocks_.emplace_back();
  for (std::uint32_t index = 0; index < count; ++index) {
    if (is_leader[index]) blocks_.push_back({.id = static_cast<std::uint32_t>(blocks_.size()), .start = index});
    blocks_.back().end = index + 1;
    block_of_.push_back(&blocks_.back());
  }

  blocks_.front().successors = {block_of_[start]};
  for (std::uint32_t index = 0; index < count; ++index) {
    Block& block = *block_of_[index];
    const auto add_edge = [&](std::uint32_t target) {
      if (std::ranges::count(block.successors, block_of_[target]) == 0) block.successors.push_back(block_of_[target]);
    };
    code_.for_each_handler(index, [&](const classfile::Handler& handler) { add_edge(handler.target); });
    if (index + 1 == block.end) code_.for_each_successor(index, add_edge);
  }
  // The successor that is searched last is parsed first, and so has first claim on the inlining budget. For javac's
  // loops this makes it the body.
  for (Block& block : blocks_) std::ranges::sort(block.successors, std::greater(), &Block::start);
}

void ControlFlow::find_loops() {
  std::vector<bool> is_seen(blocks_.size());
  for (Block* block : order_) {
    is_seen[block->id] = true;
    for (Block* header : block->successors) {
      if (!is_seen[header->id]) continue;
      header->is_loop_header = true;
      header->body.resize(blocks_.size());
      mark_loop_body(header, block, header->body);
      is_reducible_ &= !header->body[blocks_.front().id];
    }
  }
  for (Block* block : order_)
    if (block->is_loop_header) find_assignments(*block);
}

void ControlFlow::find_assignments(Block& header) const {
  header.assigned.assign(code_.register_count, !is_reducible_);
  for (std::size_t index = 0; index < block_of_.size(); ++index) {
    const classfile::Instruction& instruction = code_.instructions[index];
    if (header.body[block_of_[index]->id] && instruction.result_type() != classfile::Type::void_)
      header.assigned[instruction.dst] = true;
  }
}

bool ControlFlow::leaves_loop(std::uint32_t from_index, std::uint32_t to_index) const {
  return std::ranges::any_of(order_, [&](const Block* header) {
    return header->is_loop_header && header->body[block_of_[from_index]->id] && !header->body[block_of_[to_index]->id];
  });
}

}  // namespace jit
