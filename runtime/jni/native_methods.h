/// Calls from Java into native libraries.
#pragma once

#include "vm/core/entry.h"

namespace runtime::jni {

/// The Entry of every native method that the VM does not supply itself. Unless a function has been registered, it looks
/// for one under the method's JNI names, in libjava and then in the libraries of the class's loader.
vm::Word call_native_method(vm::Thread* thread, vm::Word a0, vm::Word a1, vm::Word a2, vm::Word a3, vm::Method* method);

/// Null makes the next call search again.
void set_native_function(vm::Method& method, void* function);

}  // namespace runtime::jni
