#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "classfile/bytecode.h"

namespace classfile {

/// Which bytecode pushed each slot of the operand stack. It expects code that RegisterCode::lower accepts.
///
/// Stock java stops its analysis as soon as it has seen the failing bytecode, and that shows in its messages. So does
/// this: it sweeps the code in order until it comes to `goal`.
class Origins {
public:
  Origins(const ConstantPool& pool, const Code& code, std::uint32_t goal);

  /// Empty if paths that join disagree.
  std::optional<std::uint32_t> of_slot(std::uint32_t bci, unsigned below_top) const;
  /// Whether a store may have replaced the parameter that `slot` started with.
  bool was_overwritten(std::uint32_t bci, std::uint32_t slot) const;

private:
  struct State {
    std::vector<std::int32_t> stack;  ///< a bci for each slot
    std::uint64_t stored_locals = 0;
  };

  void step(const Bytecode& code);
  bool apply(const Bytecode& code, State& state) const;
  void merge(std::uint32_t bci, const State& state);

  const ConstantPool& pool_;
  const Code& code_;
  std::vector<std::optional<State>> states_;  ///< by bci
  bool found_more_ = false;
};

/// The slots that a method's parameters take, without the receiver.
unsigned argument_slots(std::string_view method_descriptor);

}  // namespace classfile
