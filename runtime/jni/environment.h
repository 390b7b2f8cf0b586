/// What the rest of the runtime needs of JNI.
///
/// Native code runs with its thread stopped, and holds objects through three kinds of reference:
///
///   local        the address of a Handle's slot
///   global       the address of a strong gc::RootSet slot, plus 1
///   weak global  the address of a weak one, plus 2
#pragma once

#include <jni.h>

#include "vm/objects/handle.h"

namespace runtime::jni {

JNIEnv* environment_of(vm::Thread& thread);
JavaVM* java_vm();
bool is_supported_version(jint version);

/// These two need the thread running.
vm::Handle handle_of(vm::Thread& thread, jobject reference);
inline jobject new_local(vm::Thread& thread, vm::Object* object) {
  return reinterpret_cast<jobject>(vm::Handle(thread, object).slot());
}

vm::Handle new_direct_buffer(vm::Thread& thread, void* address, jlong capacity);
/// Null unless the object is a direct buffer.
void* direct_buffer_address(vm::Thread& thread, vm::Handle buffer);

}  // namespace runtime::jni
