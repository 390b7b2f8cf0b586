#pragma once

#include "vm/classes/class.h"
#include "vm/core/thread.h"

namespace vm {

/// Runs the bytecode verifier on a class that is being linked, unless the flags exempt its loader. It may load classes,
/// and throws VerifyError, ClassFormatError or what loading throws.
void verify_class(Thread& thread, Class& klass);

}  // namespace vm
