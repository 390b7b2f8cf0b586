/// How compiled code gives up: it passes its live values to deoptimize(), which finishes the call in the interpreter,
/// and then returns what that returns. The values are plain arguments, so an exit needs no stack map.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/compilation/compiler.h"

namespace jit {

class MachineCode;

struct DeoptExit {
  struct Value {
    enum class Source : std::uint8_t { argument, constant, root, object };
    std::uint32_t place;  ///< a register, or the offset of a field
    classfile::Type type;
    Source source;
    vm::Word bits;  ///< the argument's number, the constant, the address of a gc::Slot, or an index into `objects`
  };
  struct Frame {
    vm::MethodCode* code;
    std::uint32_t index;
    std::vector<Value> values;
  };
  /// One that the code did without.
  struct Object {
    vm::Class* klass;
    std::int32_t length;
    Value lock_count;
    Value existing;  ///< as in ObjectState
    std::vector<Value> fields;
  };

  vm::Compilation* compilation;
  vm::DeoptReason reason;
  std::vector<bool> argument_is_reference;
  std::vector<Frame> frames;  ///< outermost first
  std::vector<Object> objects;
};

/// The arguments after `exit` are Words.
vm::Word deoptimize(vm::Thread* thread, const DeoptExit* exit, ...);
/// The same for quick code, which has saved its registers instead. See MachineCode::add_placed_exit.
vm::Word deoptimize_in_place(vm::Thread* thread, const MachineCode* code, std::uint32_t number,
                             const vm::Word* registers);

}  // namespace jit
