/// Native code's own threads, which the invocation interface attaches, and its use of monitors.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "runtime/boot.h"
#include "runtime/jni/function.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors.h"

namespace runtime::jni {
namespace {

/// What a thread has between AttachCurrentThread and DetachCurrentThread.
struct Attachment {
  LocalReferences locals;
  /// A global reference for each MonitorEnter with no MonitorExit yet. Detaching releases these.
  std::vector<jobject> locked;
};
/// Not an owning type: libraries detach from their own destructors of thread-local data, which may run after ours.
thread_local Attachment* attachment = nullptr;

jint use_monitor(jobject reference, void (*use)(Thread&, Handle)) {
  return enter<jint>([&](Thread& thread) {
    const Handle object = handle_of(thread, reference);
    if (!object) throw_null_pointer(thread);
    use(thread, object);
    return kOk;
  });
}

jint enter_monitor(JNIEnv* env, jobject reference) {
  const jint status = use_monitor(reference, monitor_enter_natively);
  if (status == JNI_OK && attachment) attachment->locked.push_back(env->NewGlobalRef(reference));
  return status;
}

jint exit_monitor(JNIEnv* env, jobject reference) {
  const jint status = use_monitor(reference, monitor_exit);
  if (!attachment) return status;
  std::vector<jobject>& locked = attachment->locked;
  const auto record = std::ranges::find_if(locked, [&](jobject each) { return env->IsSameObject(each, reference); });
  if (record != locked.end()) {
    env->DeleteGlobalRef(*record);
    locked.erase(record);
  }
  return status;
}

jint get_environment(JavaVM* /*vm*/, void** result, jint version) {
  *result = nullptr;
  if (!Thread::current()) return JNI_EDETACHED;
  if (!is_supported_version(version)) return JNI_EVERSION;
  *result = environment_of(*Thread::current());
  return JNI_OK;
}

/// Enough to construct a Thread, beyond the reserve that every stack keeps for the VM.
constexpr std::size_t kLeastStackToAttach = std::size_t{32} << 10;

template <bool kAsDaemon>
jint attach_current_thread(JavaVM* vm, void** result, void* untyped_arguments) {
  if (Thread::current()) return get_environment(vm, result, JNI_VERSION_24);
  JavaVMAttachArgs arguments{};
  if (const auto* given = static_cast<const JavaVMAttachArgs*>(untyped_arguments))
    if (is_supported_version(given->version)) arguments = *given;

  Thread& thread = Thread::attach(arguments.name ? arguments.name : "Native thread");
  if (to_word(__builtin_frame_address(0)) < thread.stack_limit + kLeastStackToAttach) {
    thread.detach();
    // Not fprintf, which takes 8 KiB of stack itself.
    std::fputs(fmt::format("minivm: AttachCurrentThread needs {} KiB of free stack\n",
                           (kStackReserve + kLeastStackToAttach) >> 10)
                   .c_str(),
               stderr);
    return JNI_ERR;
  }
  try {
    const HandleScope scope(thread);
    become_java_thread(thread, arguments.name ? arguments.name : std::optional<std::string_view>(), kAsDaemon,
                       handle_of(thread, arguments.group));
  } catch (const Thrown&) {
    thread.detach();
    return JNI_ENOMEM;
  }
  thread.stop();
  attachment = new Attachment;
  return get_environment(vm, result, JNI_VERSION_24);
}

jint detach_current_thread(JavaVM* /*vm*/) {
  Thread* thread = Thread::current();
  if (!thread) return JNI_OK;
  if (thread->top_frame) return JNI_ERR;
  while (!attachment->locked.empty()) exit_monitor(environment_of(*thread), attachment->locked.back());
  thread->resume();
  end_java_thread(*thread);
  thread->detach();
  delete std::exchange(attachment, nullptr);
  return JNI_OK;
}

}  // namespace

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

void add_thread_functions(FunctionTable& table) {
  table.MonitorEnter = enter_monitor;
  table.MonitorExit = exit_monitor;
  table.GetJavaVM = [](JNIEnv*, JavaVM** result) -> jint {
    *result = java_vm();
    return JNI_OK;
  };
}

}  // namespace runtime::jni
