#pragma once

#include <cstdint>
#include <vector>

#include "classfile/register_code.h"
#include "support/function_ref.h"

namespace classfile {

/// Which registers a method will still read, and as what type. This is the collector's map of an interpreted frame,
/// and the state that crosses between the tiers.
///
/// Immutable. The queries are quick and do not allocate: the collector makes one for every frame of every stack.
class Liveness {
public:
  explicit Liveness(const RegisterCode& code);

  /// Live when the instruction starts: its inputs, and whatever its successors and handlers need.
  void for_each_live_before(std::uint32_t index, support::FunctionRef<void(Operand)> visit) const;

  /// Live while a call is under way: not `dst`, and its arguments only if something later reads them.
  void for_each_live_across(std::uint32_t index, support::FunctionRef<void(Operand)> visit) const;
};

}  // namespace classfile
