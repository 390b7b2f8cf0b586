#pragma once

#include <cstdint>
#include <vector>

#include "classfile/register_code.h"
#include "support/function_ref.h"

namespace classfile {

/// Which registers a method will still read, and as what type. This is the state that crosses between the tiers and,
/// with HeldLocals, the collector's map of an interpreted frame.
///
/// Immutable. The queries are quick and do not allocate: the collector makes one for every frame of every stack.
class Liveness {
public:
  explicit Liveness(const RegisterCode& code);

  /// Live when the instruction starts: its inputs, and whatever its successors and handlers need. The exception is
  /// a `move` whose result nothing reads: its source is not live, and may hold stale bits. A reference on its way from
  /// the operand stack to a local is live all the same, since HeldLocals will keep it there.
  void for_each_live_before(std::uint32_t index, support::FunctionRef<void(Operand)> visit) const;

  /// Live while a call is under way: not `dst` unless a handler reads its old value, and its arguments only if
  /// something later reads them.
  void for_each_live_across(std::uint32_t index, support::FunctionRef<void(Operand)> visit) const;

private:
  class Solver;

  void for_each_in_set(std::size_t set, support::FunctionRef<void(Operand)> visit) const;

  /// Each pairing of a register and a type that some instruction reads, sorted by register. Sets have a bit for each.
  std::vector<Operand> variables_;
  std::size_t words_per_set_ = 0;
  /// Two sets for each instruction: before, then across.
  std::vector<std::uint64_t> sets_;
};

}  // namespace classfile
