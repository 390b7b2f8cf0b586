/// Memory outside the heap may be a mapped file, and touching that beyond its end raises SIGBUS.
#pragma once

#include "support/function_ref.h"
#include "vm/core/thread.h"

namespace vm {

/// Throws InternalError if `access` faults. That holds nothing that needs destroying, and reaches no safepoint.
void access_raw_memory(Thread& thread, support::FunctionRef<void()> access);

/// For the signal's handler. Returns only if the thread is in no such access.
void abandon_raw_access();

}  // namespace vm
