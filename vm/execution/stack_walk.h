/// The one walk over a stack, for all tiers. The thread is the caller's own, or is held in a handshake.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/function_ref.h"
#include "vm/execution/frame.h"

namespace vm {

/// One call of a Java method, whether it has a frame of its own or was inlined.
struct Activation {
  Method* method;
  std::uint16_t bci;  ///< 0 in a native method

  /// -1 if unknown, -2 in a native method.
  int line() const;
  /// As in a thread dump: "java.lang.Thread.run(java.base@25/Thread.java:1474)".
  std::string describe() const;
};

/// Empty for a record that stands for no method.
std::optional<Activation> activation_of(const Frame& record);

/// From the innermost call outwards, hidden methods included, until `visit` returns false. A virtual thread's calls end
/// above its carrier's.
void walk_stack(Thread& thread, support::FunctionRef<bool(Activation)> visit);

/// Reflection and method handles only pass on someone else's call, and so are nobody's caller.
bool only_forwards(const Method& method);

class FrameCursor;

/// Every non-null reference that a stack's frames and handles keep, once each; and the roots through which its frames
/// keep their classes, unless those are permanent, their code, and the constants that they may have locked.
/// Frozen frames are left out, since the heap has theirs.
void visit_one_stack(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                     support::FunctionRef<void(gc::Slot&)> visit_keeper);
/// The same for the cursor's next frame alone. False at the bottom of the stack, and at a frozen frame.
bool visit_next_frame(FrameCursor& cursor, support::FunctionRef<void(gc::Address&)> visit,
                      support::FunctionRef<void(gc::Slot&)> visit_keeper);
/// The same for all that an OS thread holds: the stack that it is on, those that wait below that, and the thread's
/// fields.
void visit_roots(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                 support::FunctionRef<void(gc::Slot&)> visit_keeper);

/// That, without the frames of the stack that it is on.
void visit_roots_beside_frames(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                               support::FunctionRef<void(gc::Slot&)> visit_keeper);

struct HeldLock {
  Object* object;
  std::size_t depth;  ///< how many activations that are not hidden lie above the one that locked it
};
/// The monitors that a stack's frames hold, innermost first. Nothing records them, so they are found among the frames'
/// live references. That may name the wrong one of
/// several methods that were inlined together. `active` is the stack that the OS thread is on.
std::vector<HeldLock> held_locks(Thread& active, Thread& stack);

}  // namespace vm
