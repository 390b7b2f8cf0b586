/// A jdk.internal.vm.Continuation is a fiber: a native stack with a Thread of its own, which any carrier can mount.
///
/// The collector never sees a suspended stack. Suspending copies its references into an array that the Continuation
/// holds, and resuming copies them back. So they are traced concurrently like any others, and die with the
/// Continuation.
#pragma once

#include "vm/core/handle.h"
#include "vm/threads/fiber_stacks.h"

namespace vm {

/// Starts or resumes a continuation, and returns when it suspends or ends.
void run_continuation(Thread& thread, Handle continuation, bool is_virtual_thread);

/// The values that Continuation.doYield gives.
enum class PinReason : std::int32_t { none = 0, critical_section = 2, native_frame = 3 };
PinReason pin_reason(const Thread& thread);
/// Continuation.pin and unpin. Outside a fiber they do nothing.
void enter_critical_section(Thread& thread);
void leave_critical_section(Thread& thread);

/// Null on an OS thread's own stack.
const FiberStack* fiber_stack_of(const Thread& thread);

/// Leaves the carrier, and returns once resumed, perhaps on another. `thread` is a fiber's, and is not pinned.
/// A safepoint. May throw OutOfMemoryError instead.
void suspend(Thread& thread);

/// The stack of a continuation that has started and not ended, or null. While it is suspended its frames may be walked,
/// but its references are stale.
Thread* stack_of_continuation(Ref continuation);

/// Frees the fibers whose Continuations have died.
void free_abandoned_fibers();

}  // namespace vm
