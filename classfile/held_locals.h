#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "classfile/register_code.h"

namespace classfile {

/// Which local variables hold a reference, whether or not the method will read it again: those that do on every path.
/// They keep their objects alive in an interpreted frame, as in HotSpot's, and lessons on weak references rely on it.
///
/// Immutable. The queries are quick and do not allocate, and are about the moment when an instruction starts.
class HeldLocals {
public:
  HeldLocals(const RegisterCode& code, std::span<const Type> parameters);

  bool holds(std::uint32_t index, Register reg) const;
  void for_each(std::uint32_t index, support::FunctionRef<void(Register)> visit) const;

private:
  using Set = std::span<std::uint64_t>;

  void number_variables(const RegisterCode& code, std::span<const Type> parameters);
  void solve(const RegisterCode& code, std::span<const Type> parameters);
  void assign(Set set, Register reg, bool is_reference) const;

  /// The locals that ever hold a reference. Sets have a bit for each.
  std::vector<Register> variables_;
  std::vector<Register> variable_of_;  ///< by register; kNoRegister for the others
  std::size_t words_per_set_ = 0;
  std::vector<std::uint64_t> sets_;  ///< one for each instruction
};

}  // namespace classfile
