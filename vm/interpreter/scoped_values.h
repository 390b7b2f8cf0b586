/// The library keeps a thread's scoped values in a field, and restores that in `finally` blocks, which may fail in turn
/// when the stack or the heap has run out. So the VM restores it too.
#pragma once

#include "vm/interpreter/interpreter.h"

namespace vm {

/// Whether the method is a `runWith`, whose first parameter is the bindings. It must have a frame that holds them.
bool binds_scoped_values(const Method& method);

/// An exception is leaving the frame of such a method. Neither of these is a safepoint.
void unbind_scoped_values(Thread& thread, InterpretedFrame& frame);
/// The bindings of the innermost such frame, or null.
Object* find_scoped_values(Thread& thread);

}  // namespace vm
