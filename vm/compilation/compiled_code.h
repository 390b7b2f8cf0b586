/// What the VM must know about machine code in order to walk its frames.
#pragma once

#include <cstdint>

#include "support/function_ref.h"
#include "vm/execution/stack_walk.h"

namespace vm {

/// A compiled frame, stopped in a call.
struct CompiledFrame {
  std::uintptr_t return_address;
  std::uintptr_t stack_pointer;
  std::uintptr_t frame_pointer;
};

/// The code of one compilation. It keeps a frame pointer, and no reference in a register across a call.
class CompiledCode {
public:
  virtual ~CompiledCode() = default;

  /// The method and those inlined at this call, innermost first. Stops, and returns false, when `visit` does.
  virtual bool for_each_activation(const CompiledFrame& frame, support::FunctionRef<bool(Activation)> visit) const = 0;
  /// The frame's live, non-null references, once each. Pointers derived from one follow when `visit` changes it.
  virtual void visit_roots(const CompiledFrame& frame, support::FunctionRef<void(gc::Address&)> visit) const = 0;
};

/// Call before the code first runs. It stays registered.
void register_code(const CompiledCode& code, std::uintptr_t start, std::uintptr_t end);
/// The code that a call would return into, or null. A return address may equal the code's end.
const CompiledCode* find_code(std::uintptr_t return_address);

}  // namespace vm
