/// A jdk.internal.vm.Continuation is a fiber: a native stack with a Thread of its own, which any carrier can mount.
///
/// The collector never sees a suspended stack. Its references wait in an array that the Continuation holds, so they are
/// traced concurrently like any others, and die with the Continuation: see frozen_frames.h.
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

/// For the thaw barrier: gives the address at which to go on.
void* pass_thaw_barrier(Thread& thread);
/// Comes before reading the references of all of a stack's frames. `active` is the stack that the OS thread is on. That
/// is the caller or is held, and has no stale frames on this stack. Not a safepoint.
void thaw_all_frames(Thread& active, Thread& stack);
/// The same for `active` and every stack that it runs on.
void thaw_all_stacks(Thread& active);

/// A fiber's JavaStack::stack_limit stays a little below its deepest frame, and so tells what memory it has touched.
/// This moves it below `lowest`, as far as the stack allows.
void extend_stack_limit(Thread& thread, std::uintptr_t lowest);

/// The stack of a continuation that has started and not ended, or null. While it is suspended its frames may be walked,
/// but its references are stale.
Thread* stack_of_continuation(Ref continuation);

/// Frees the fibers whose Continuations have died, and the memory of stacks that nobody has wanted for a while.
void free_abandoned_fibers();

}  // namespace vm
