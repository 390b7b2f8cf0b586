/// A StackOverflowError inside a lock's critical methods would leave the lock half taken. The library marks them
/// `@ReservedStackAccess`, and they and what they call may go a little beyond the stack's limit (JEP 270).
#pragma once

#include "vm/core/thread.h"

namespace vm {

/// Whether a frame may reach down to `lowest`, which is below the limit. `callee` is the method that is being entered,
/// if it has no frame yet. Inside a VmCall, but not a safepoint.
bool may_use_reserved_stack(Thread& thread, std::uintptr_t lowest, const Method* callee = nullptr);

}  // namespace vm
