/// The interpreter's two ways in. Each Java call is one native call; within a method, handlers tail-call each other.
#pragma once

#include <span>
#include <vector>

#include "vm/execution/frame.h"
#include "vm/interpreter/method_code.h"

namespace vm {

/// The method's registers follow it in memory.
struct InterpretedFrame : Frame {
  /// Whether the step's operands are still needed: true in the VM's slow paths, false once a call has taken them.
  bool needs_operands;
  /// Whether baseline code owns the frame, and waits for the handlers to return. To have it go on instead of returning
  /// too, they clear this and return the address.
  bool has_exited;
  MethodCode* code;
  /// Up to date whenever the frame can be seen, that is, during calls and slow paths.
  Step* step;

  Word* registers() { return reinterpret_cast<Word*>(this + 1); }
  static InterpretedFrame& of(Word* registers) { return reinterpret_cast<InterpretedFrame*>(registers)[-1]; }
};

/// The Entry of a method that has a MethodCode and no compiled code.
Word interpret(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

/// A method stopped at an instruction, as compiled code hands it back.
struct SuspendedMethod {
  MethodCode* code;
  std::uint32_t index;
  std::vector<Word> registers;  ///< register_count of them; only the live ones matter
};

/// Finishes the methods of a deoptimised frame, given outermost first, and returns as the outermost does.
///
/// All but the last are in the call at their index. The last runs its instruction again or, if an exception is pending,
/// handles that as if the instruction had thrown it. No safepoint may come between reading the registers and this call.
Word resume_interpreting(Thread& thread, std::span<const SuspendedMethod> methods);

}  // namespace vm
