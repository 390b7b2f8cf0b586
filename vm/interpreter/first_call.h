#pragma once

#include "vm/core/entry.h"

namespace vm {

/// Every method's first entry. It translates the bytecode or binds the native, puts the real entry in its place and
/// goes on there; or it throws AbstractMethodError.
Word first_call(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

/// Where a shortcut goes when it declines. The method may not have been translated or bound yet.
Word run_library_code(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

/// It does nothing but register an object that has a finalizer, so the compilers test for that themselves.
bool is_object_constructor(const Method& method);

}  // namespace vm
