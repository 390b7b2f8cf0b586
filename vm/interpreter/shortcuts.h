/// C++ in place of library methods that are slow as bytecode: loops over strings and arrays, square roots and fences.
/// They need neither a frame nor time to warm up. Once one has left a call to the bytecode, the compilers may prefer
/// that.
#pragma once

#include "vm/classes/members.h"

namespace vm {

/// Null for most methods. A shortcut leaves to the bytecode whatever would throw, or delay a safepoint.
Entry find_shortcut(const Method& method);

/// It does nothing but register an object that has a finalizer, so the compilers test for that themselves.
bool is_object_constructor(const Method& method);

}  // namespace vm
