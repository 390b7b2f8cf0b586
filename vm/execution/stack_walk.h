/// The one walk over a stack, for all tiers. The thread is the caller's own, or is held in a handshake.
#pragma once

#include <cstdint>

#include "support/function_ref.h"
#include "vm/execution/frame.h"

namespace vm {

/// One call of a Java method, whether it has a frame of its own or was inlined.
struct Activation {
  Method* method;
  std::uint16_t bci;  ///< 0 in a native method

  /// -1 if unknown, -2 in a native method.
  int line() const;
};

/// From the innermost call outwards, hidden methods included, until `visit` returns false. A virtual thread's calls end
/// above its carrier's.
void walk_stack(Thread& thread, support::FunctionRef<bool(Activation)> visit);

/// Every live, non-null reference in a stack's frames and handles, once each; and the mirror roots of the classes that
/// its frames need, unless those are permanent.
void visit_one_stack(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                     support::FunctionRef<void(gc::Slot&)> visit_keeper);
/// The same for all that an OS thread holds: the stack that it is on, those that wait below that, and the thread's
/// fields.
void visit_roots(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                 support::FunctionRef<void(gc::Slot&)> visit_keeper);

}  // namespace vm
