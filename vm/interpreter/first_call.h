#pragma once

#include "vm/core/entry.h"

namespace vm {

/// Every method's first entry. It translates the bytecode or binds the native, puts the real entry in its place and
/// goes on there; or it throws AbstractMethodError.
Word first_call(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

/// Interprets a method that may not have been translated yet.
Word run_bytecode(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

}  // namespace vm
