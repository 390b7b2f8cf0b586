/// Lowered blocks, and their assembly into one method.
#pragma once

#include <cstdint>
#include <vector>

#include "classfile/register_code.h"

namespace classfile {

using BlockId = std::uint32_t;
constexpr BlockId kNoBlock = ~BlockId{0};

/// A straight run of bytecode, lowered once for each context in which it is reached.
struct Block {
  enum class Kind : std::uint8_t {
    prologue,  ///< comes before bytecode 0, and locks a synchronized method
    handler,   ///< starts with a catch_
    plain,
    unlock,  ///< the catch-all handler of a synchronized method
  };

  Kind kind;
  std::uint32_t bci = 0;
  std::uint32_t context = 0;  ///< see Subroutines

  // The types on the stack at its start, in a table that all blocks share.
  std::uint32_t first_type = 0;
  std::uint32_t depth = 0;
  BlockId other_copy = kNoBlock;  ///< the next block with the same bci
  bool is_reached = false;

  // Its instructions, whose targets are still BlockIds.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  BlockId next = kNoBlock;  ///< where control goes after them
  std::uint16_t last_bci = 0;
  /// Whether it ends by unlocking the method and returning, two instructions that no handler covers.
  bool unlocks = false;

  // The ways out for its exceptions, in a shared table. None if nothing in it can throw.
  bool can_throw = false;
  std::uint32_t first_catch = 0;
  std::uint32_t catch_count = 0;
};

struct Catch {
  std::uint32_t priority;  ///< the place in the method's exception table
  BlockId handler;
  PoolIndex type;
};

/// Puts the reached blocks of `code` in bytecode order, joins them with jumps where they are not neighbours, turns
/// BlockIds into instruction indices, and builds the table of handlers.
void lay_out(const std::vector<Block>& blocks, const std::vector<Catch>& catches, RegisterCode& code);

}  // namespace classfile
