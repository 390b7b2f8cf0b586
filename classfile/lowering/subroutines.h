#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "classfile/lowering/operand_stack.h"
#include "classfile/lowering/outline.h"

namespace classfile {

/// Follows return addresses through the stack and the locals, so that every `ret` becomes a plain jump.
///
/// A context says which return address is where. A block is lowered once for each context that reaches it, which
/// copies a subroutine for each caller. An address that no `ret` can use any more is forgotten, so code that leaves a
/// subroutine by a jump or an exception joins the original again. Context 0 has no addresses.
class Subroutines {
public:
  explicit Subroutines(const Outline& outline) : outline_(outline) {}

  /// Starts on a block.
  void enter(std::uint32_t context);
  void store(std::uint32_t local, std::uint32_t return_bci) { current_[local] = return_bci; }
  std::uint32_t in_local(std::uint32_t local) const;
  std::uint32_t on_stack(std::size_t depth) const { return current_.at(kStack + depth); }

  /// The context after going to `bci` with this stack.
  std::uint32_t context_at(std::uint32_t bci, std::span<const OperandStack::Value> stack);

private:
  /// From a local, or kStack plus a depth, to the bci to return to.
  using Addresses = std::map<std::uint32_t, std::uint32_t>;
  static constexpr std::uint32_t kStack = 0x10000;

  void keep_needed_at(std::uint32_t bci, Addresses& kept) const;

  const Outline& outline_;
  Addresses current_;
  std::map<Addresses, std::uint32_t> numbers_;
  std::vector<const Addresses*> contexts_;  ///< from context 1 on
};

}  // namespace classfile
