#pragma once

#include "vm/interpreter/method_code.h"

namespace vm {

/// Resolves an instruction that names a constant-pool entry and sets its Step::link, if that has not been done; then
/// initialises the class that the instruction needs initialised, if any. A safepoint, and may throw.
///
/// Returns false while that class is still being initialised, by this thread.
bool link_step(Thread& thread, MethodCode& code, std::uint32_t index);

}  // namespace vm
