/// The function table, with the functions on exceptions and direct buffers.
#include "runtime/jni/environment.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/jni/function.h"
#include "vm/classes/initialization.h"
#include "vm/execution/calls.h"
#include "vm/objects/strings.h"

namespace runtime::jni {
namespace {

LibraryMethod print_stack_trace{"java/lang/Throwable", "printStackTrace", "()V"};
LibraryMethod direct_buffer_constructor{"java/nio/DirectByteBuffer", "<init>", "(JJ)V"};
LibraryClass direct_buffer_interface{"sun/nio/ch/DirectBuffer"};
LibraryField<void*> buffer_address{"java/nio/Buffer", "address"};
LibraryField<std::int32_t> buffer_capacity{"java/nio/Buffer", "capacity"};
LibraryClass virtual_thread_class{"java/lang/BaseVirtualThread"};

jint raise(JNIEnv* /*env*/, jthrowable exception) {
  enter<void>([&](Thread& thread) { throw_object(thread, handle_of(thread, exception)); });
  return JNI_OK;
}

Status raise_new(Thread& thread, Class& klass, const char* message) {
  initialize(thread, klass);
  const Handle exception = new_throwable(thread, klass, message ? message : std::optional<std::string_view>());
  thread.pending_exception = *exception;
  return kOk;
}

jthrowable pending_exception(JNIEnv* /*env*/) {
  Thread& thread = *Thread::current();
  const Running running(thread);
  return static_cast<jthrowable>(LocalReferences::innermost().add(thread, thread.pending_exception));
}

jboolean has_pending_exception(JNIEnv* /*env*/) {
  Thread& thread = *Thread::current();
  const Running running(thread);
  return thread.pending_exception != nullptr;
}

void clear_exception(JNIEnv* /*env*/) {
  Thread& thread = *Thread::current();
  const Running running(thread);
  thread.pending_exception = nullptr;
}

void describe_exception(JNIEnv* env) {
  const jthrowable exception = pending_exception(env);
  if (!exception) return;
  enter<void>([&](Thread& thread) {
    fmt::print(stderr, "Exception in thread \"{}\" ", to_utf8(thread, thread_name.get(thread, thread.java_thread)));
    call_virtual(thread, print_stack_trace, handle_of(thread, exception));
  });
  clear_exception(env);
}

[[noreturn]] void fail_fatally(JNIEnv* /*env*/, const char* message) {
  fmt::print(stderr, "FATAL ERROR in native method: {}\n", message);
  std::abort();
}

bool is_direct_buffer(Handle object) { return object && direct_buffer_interface.is_instance(object); }

jlong direct_buffer_capacity(Thread& /*thread*/, Handle buffer) {
  return is_direct_buffer(buffer) ? buffer_capacity.get(buffer) : -1;
}

bool is_virtual_thread(Thread& /*thread*/, Handle object) { return object && virtual_thread_class.is_instance(object); }

FunctionTable make_function_table() {
  FunctionTable table{};
  table.GetVersion = [](JNIEnv*) -> jint { return JNI_VERSION_24; };
  table.FatalError = fail_fatally;
  table.Throw = raise;
  table.ThrowNew = function<raise_new>;
  table.ExceptionOccurred = pending_exception;
  table.ExceptionCheck = has_pending_exception;
  table.ExceptionClear = clear_exception;
  table.ExceptionDescribe = describe_exception;
  table.NewDirectByteBuffer = function<new_direct_buffer>;
  table.GetDirectBufferAddress = function<direct_buffer_address>;
  table.GetDirectBufferCapacity = function<direct_buffer_capacity>;
  table.IsVirtualThread = function<is_virtual_thread>;
  add_array_functions(table);
  add_call_functions(table);
  add_class_functions(table);
  add_field_functions(table);
  add_reference_functions(table);
  add_string_functions(table);
  add_thread_functions(table);
  return table;
}

const FunctionTable kFunctions = make_function_table();

}  // namespace

JNIEnv* environment_of(Thread& thread) {
  thread.jni_functions = &kFunctions;
  return reinterpret_cast<JNIEnv*>(&thread.jni_functions);
}

bool is_supported_version(jint version) {
  constexpr jint kVersions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  JNI_VERSION_19,
                                JNI_VERSION_20,  JNI_VERSION_21,  JNI_VERSION_24};
  return std::ranges::count(kVersions, version) != 0;
}

void run_in_vm(Thread& thread, support::FunctionRef<void()> body) {
  const HandleScope scope(thread);
  const Handle earlier(thread, std::exchange(thread.pending_exception, nullptr));
  try {
    body();
  } catch (const Thrown&) {
    return;
  }
  if (!thread.pending_exception) thread.pending_exception = *earlier;
}

Handle new_direct_buffer(Thread& thread, void* address, jlong capacity) {
  return construct(thread, direct_buffer_constructor, to_word(address), capacity);
}

void* direct_buffer_address(Thread& /*thread*/, Handle buffer) {
  return is_direct_buffer(buffer) ? buffer_address.get(buffer) : nullptr;
}

}  // namespace runtime::jni
