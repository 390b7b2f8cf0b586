/// Touching a mapped file beyond its end raises SIGBUS, and the program must get an InternalError instead.
///
/// The VM's own accesses are abandoned where they stand (vm/execution/raw_memory.h). In compiled code the instruction
/// is skipped, and the code then deoptimises to make it again: see jit/frontend/unsafe.cpp.
#pragma once

#include "vm/classes/members.h"

namespace runtime {

/// Call after report_crashes(), to which it leaves every other SIGBUS.
void survive_truncated_files();

/// Call before a native method first runs, in case it is the one that maps files.
void note_native_method(const vm::Method& method);

}  // namespace runtime
