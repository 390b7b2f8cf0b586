/// How compiled code gives up: it passes its live values to deoptimize(), which finishes the call in the interpreter,
/// and then returns what that returns. The values are plain arguments, so an exit needs no stack map.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/compilation/compiler.h"

namespace jit {

struct DeoptExit {
  struct Value {
    enum class Source : std::uint8_t { argument, constant, root };

    classfile::Register reg;
    Source source;
    vm::Word bits;  ///< the argument's number, the constant, or the address of a gc::Slot
  };
  struct Frame {
    vm::MethodCode* code;
    std::uint32_t index;
    std::vector<Value> values;
  };

  vm::Compilation* compilation;
  vm::DeoptReason reason;
  std::size_t argument_count = 0;
  std::vector<Frame> frames;  ///< outermost first
};

/// The arguments after `exit` are Words.
vm::Word deoptimize(vm::Thread* thread, const DeoptExit* exit, ...);

}  // namespace jit
