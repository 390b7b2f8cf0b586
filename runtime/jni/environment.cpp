/// The function table, with the functions on exceptions, monitors and direct buffers; and the invocation interface.
#include "runtime/jni/environment.h"

#include <utility>

#include "runtime/boot.h"
#include "runtime/jni/function.h"
#include "support/fatal.h"
#include "vm/classes/initialization.h"
#include "vm/execution/calls.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors.h"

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
  return static_cast<jthrowable>(new_local(thread, thread.pending_exception));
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
  if (exception)
    enter<void>([&](Thread& thread) { call_virtual(thread, print_stack_trace, handle_of(thread, exception)); });
  clear_exception(env);
}

Status lock(Thread& thread, Handle object) {
  if (!object) throw_null_pointer(thread);
  monitor_enter(thread, object);
  return kOk;
}

Status unlock(Thread& thread, Handle object) {
  if (!object) throw_null_pointer(thread);
  monitor_exit(thread, object);
  return kOk;
}

bool is_direct_buffer(Handle object) { return object && direct_buffer_interface.is_instance(object); }

jlong direct_buffer_capacity(Thread& /*thread*/, Handle buffer) {
  return is_direct_buffer(buffer) ? buffer_capacity.get(buffer) : -1;
}

bool is_virtual_thread(Thread& /*thread*/, Handle object) { return object && virtual_thread_class.is_instance(object); }

FunctionTable make_function_table() {
  FunctionTable table{};
  table.GetVersion = [](JNIEnv*) -> jint { return JNI_VERSION_24; };
  table.GetJavaVM = [](JNIEnv*, JavaVM** result) -> jint {
    *result = java_vm();
    return JNI_OK;
  };
  table.FatalError = [](JNIEnv*, const char* message) { support::fatal("FATAL ERROR in native method: {}", message); };
  table.Throw = raise;
  table.ThrowNew = function<raise_new>;
  table.ExceptionOccurred = pending_exception;
  table.ExceptionCheck = has_pending_exception;
  table.ExceptionClear = clear_exception;
  table.ExceptionDescribe = describe_exception;
  table.MonitorEnter = function<lock>;
  table.MonitorExit = function<unlock>;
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
  return table;
}

const FunctionTable kFunctions = make_function_table();

jint get_environment(JavaVM* /*vm*/, void** result, jint version) {
  *result = nullptr;
  if (!Thread::current()) return JNI_EDETACHED;
  if (!is_supported_version(version)) return JNI_EVERSION;
  *result = environment_of(*Thread::current());
  return JNI_OK;
}

template <bool kAsDaemon>
jint attach_current_thread(JavaVM* vm, void** result, void* untyped_arguments) {
  if (!Thread::current()) {
    const auto* arguments = static_cast<const JavaVMAttachArgs*>(untyped_arguments);
    const char* name = arguments && arguments->name ? arguments->name : "Native thread";
    Thread& thread = Thread::attach(name);
    try {
      const HandleScope scope(thread);
      become_java_thread(thread, name, kAsDaemon, handle_of(thread, arguments ? arguments->group : nullptr));
    } catch (const Thrown&) {
      thread.pending_exception = nullptr;
      thread.detach();
      return JNI_ENOMEM;
    }
    thread.stop();
  }
  return get_environment(vm, result, JNI_VERSION_24);
}

jint detach_current_thread(JavaVM* /*vm*/) {
  Thread* thread = Thread::current();
  if (!thread) return JNI_OK;
  if (thread->top_frame) return JNI_ERR;
  thread->resume();
  end_java_thread(*thread);
  thread->detach();
  return JNI_OK;
}

}  // namespace

JNIEnv* environment_of(Thread& thread) {
  thread.jni_functions = &kFunctions;
  return reinterpret_cast<JNIEnv*>(&thread.jni_functions);
}

JavaVM* java_vm() {
  static constexpr JNIInvokeInterface_ kInvocationFunctions{
      .DestroyJavaVM = [](JavaVM*) -> jint { return JNI_ERR; },  // the launcher made the VM, and only it ends it
      .AttachCurrentThread = attach_current_thread<false>,
      .DetachCurrentThread = detach_current_thread,
      .GetEnv = get_environment,
      .AttachCurrentThreadAsDaemon = attach_current_thread<true>,
  };
  static JavaVM vm{&kInvocationFunctions};
  return &vm;
}

bool is_supported_version(jint version) { return version >= JNI_VERSION_1_1 && version <= JNI_VERSION_24; }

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
