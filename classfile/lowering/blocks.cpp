#include "classfile/lowering/blocks.h"

#include <algorithm>
#include <tuple>

namespace classfile {
namespace {

/// Where a block ended up.
struct Extent {
  std::uint32_t start;
  std::uint32_t end;
};

std::vector<BlockId> reached_in_order(const std::vector<Block>& blocks) {
  std::vector<BlockId> order;
  order.reserve(blocks.size());
  for (BlockId id = 0; id < blocks.size(); ++id)
    if (blocks[id].is_reached) order.push_back(id);
  const auto key = [&](BlockId id) {
    const Block& block = blocks[id];
    return std::tuple(block.kind == Block::Kind::unlock, block.context, block.bci, block.kind);
  };
  std::sort(order.begin(), order.end(), [&](BlockId a, BlockId b) { return key(a) < key(b); });
  return order;
}

void resolve_targets(const std::vector<Extent>& extents, RegisterCode& code) {
  for (Instruction& instruction : code.instructions)
    if (instruction.op == Op::jump || instruction.op == Op::branch || instruction.op == Op::branch_zero)
      instruction.index = extents[instruction.index].start;
  for (Switch& table : code.switches) {
    table.otherwise = extents[table.otherwise].start;
    for (Switch::Case& entry : table.cases) entry.target = extents[entry.target].start;
  }
}

/// One row of the exception table becomes a Handler for each stretch of code in which it covers all that can throw.
std::vector<Handler> handler_table(const std::vector<Block>& blocks, const std::vector<Catch>& catches,
                                   const std::vector<BlockId>& order, const std::vector<Extent>& extents) {
  struct Piece {
    std::uint32_t priority;
    std::uint32_t rank;  ///< counts the stretches of code that can throw
    Handler handler;
  };
  std::vector<Piece> pieces;
  pieces.reserve(catches.size());
  std::uint32_t rank = 0;
  for (const BlockId id : order) {
    const Block& block = blocks[id];
    const std::uint32_t end = extents[id].end - (block.unlocks ? 2 : 0);
    for (const Catch& exit : std::span(catches).subspan(block.first_catch, block.catch_count))
      pieces.push_back({exit.priority, rank, {extents[id].start, end, extents[exit.handler].start, exit.type}});
    rank += block.can_throw + block.unlocks;
  }
  std::sort(pieces.begin(), pieces.end(),
            [](const Piece& a, const Piece& b) { return std::tie(a.priority, a.rank) < std::tie(b.priority, b.rank); });

  std::vector<Handler> handlers;
  const Piece* previous = nullptr;
  for (const Piece& piece : pieces) {
    if (previous && previous->priority == piece.priority && previous->rank + 1 == piece.rank &&
        previous->handler.target == piece.handler.target)
      handlers.back().end = piece.handler.end;
    else
      handlers.push_back(piece.handler);
    previous = &piece;
  }
  return handlers;
}

}  // namespace

void lay_out(const std::vector<Block>& blocks, const std::vector<Catch>& catches, RegisterCode& code) {
  const std::vector<BlockId> order = reached_in_order(blocks);
  const auto needs_jump = [&](std::size_t place) {
    const BlockId next = blocks[order[place]].next;
    return next != kNoBlock && (place + 1 == order.size() || order[place + 1] != next);
  };

  std::vector<Extent> extents(blocks.size());
  std::uint32_t size = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Block& block = blocks[order[place]];
    extents[order[place]] = {size, size + block.end - block.begin};
    size += block.end - block.begin + needs_jump(place);
  }

  std::vector<Instruction> placed;
  placed.reserve(size);
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Block& block = blocks[order[place]];
    placed.insert(placed.end(), code.instructions.begin() + block.begin, code.instructions.begin() + block.end);
    if (needs_jump(place)) placed.push_back({.op = Op::jump, .bci = block.last_bci, .index = block.next});
  }
  code.instructions = std::move(placed);
  resolve_targets(extents, code);
  if (!catches.empty()) code.handlers = handler_table(blocks, catches, order, extents);
}

}  // namespace classfile
