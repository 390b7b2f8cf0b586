/// What the rest of the runtime needs of JNI.
///
/// Native code runs with its thread stopped, and holds objects through three kinds of reference:
///
///   local        the address of a Handle's slot
///   global       the address of a strong gc::RootSet slot, plus 1
///   weak global  the address of a weak one, plus 2
#pragma once

#include <jni.h>

#include <vector>

#include "vm/core/handle.h"

namespace runtime::jni {

JNIEnv* environment_of(vm::Thread& thread);
JavaVM* java_vm();
bool is_supported_version(jint version);

/// The local references of one visit to native code: a call of a native method, or the life of an attached thread.
/// Native frames tie their stack to its OS thread, so the innermost visit is known through a thread-local variable.
class LocalReferences {
public:
  LocalReferences();
  ~LocalReferences();
  LocalReferences(const LocalReferences&) = delete;
  static LocalReferences& innermost();

  // These need the thread running.
  jobject add(vm::Thread& thread, vm::Object* object);
  void remove(jobject reference);
  void push_frame(vm::Thread& thread);
  void pop_frame(vm::Thread& thread);

private:
  struct Frame {
    vm::HandleStack::Mark start;
    std::vector<vm::Object**> outer_free_slots;
  };

  LocalReferences* outer_;
  /// Reusing these keeps a loop that deletes what it makes from growing the stack of handles.
  std::vector<vm::Object**> free_slots_;
  std::vector<Frame> frames_;
};

/// The scope in which a running thread may call native code.
class InNativeCode {
public:
  explicit InNativeCode(vm::Thread& thread) : stopped_(thread) {}

private:
  vm::Stopped stopped_;
  LocalReferences locals_;
};

/// Needs the thread running.
vm::Handle handle_of(vm::Thread& thread, jobject reference);

vm::Handle new_direct_buffer(vm::Thread& thread, void* address, jlong capacity);
/// Null unless the object is a direct buffer.
void* direct_buffer_address(vm::Thread& thread, vm::Handle buffer);

}  // namespace runtime::jni
