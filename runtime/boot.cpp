#include "runtime/boot.h"

#include <malloc.h>

#include <cstdio>
#include <memory>

#include "runtime/attach/listener.h"
#include "runtime/heap_dump/heap_dump.h"
#include "runtime/process.h"
#include "runtime/profile/allocation_profile.h"
#include "runtime/settings.h"
#include "runtime/signals.h"
#include "runtime/watch/watch.h"
#include "support/os_memory.h"
#include "support/text.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"
#include "vm/execution/backtrace.h"
#include "vm/execution/calls.h"
#include "vm/objects/allocation.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"
#include "vm/threads/java_thread.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using namespace vm;

LibraryClass thread_class{"java/lang/Thread"};
LibraryMethod thread_constructor{"java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
LibraryMethod unnamed_thread_constructor{"java/lang/Thread", "<init>",
                                         "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};

LibraryMethod system_group_constructor{"java/lang/ThreadGroup", "<init>", "()V"};
LibraryMethod group_constructor{"java/lang/ThreadGroup", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V"};

LibraryMethod set_up_system{"java/lang/System", "initPhase1", "()V"};
LibraryMethod set_up_modules{"java/lang/System", "initPhase2", "(ZZ)I"};
LibraryMethod set_up_class_loaders{"java/lang/System", "initPhase3", "()V"};
LibraryMethod run_shutdown_hooks{"java/lang/Shutdown", "shutdown", "()V"};

gc::Slot* main_group = nullptr;

/// The boot fills several megabytes of malloc's arena. Left to itself that grows by a system call and a fault for each
/// page, so this has it grow at once, by huge pages.
void prepare_malloc_arena() {
  constexpr std::size_t kRoom = std::size_t{8} << 20;
  mallopt(M_MMAP_THRESHOLD, 2 * kRoom);
  mallopt(M_TRIM_THRESHOLD, 2 * kRoom);
  const auto room = std::make_unique_for_overwrite<std::byte[]>(kRoom);
  support::prefer_huge_pages(from_word<void*>(to_word(room.get()) & -support::kOsPageSize.count()),
                             support::Bytes{kRoom});
  mallopt(M_MMAP_THRESHOLD, kRoom / 8);  // larger blocks go back to the system when they are freed
}

void initialize_all(Thread& thread, std::initializer_list<std::string_view> class_names) {
  for (const std::string_view name : class_names) initialize(thread, load_class(thread, Loader::boot(), name));
}

void create_main_thread(Thread& thread) {
  constexpr std::int32_t kMaxPriority = 10;
  const Handle system = construct(thread, system_group_constructor);
  const Handle main = construct(thread, group_constructor, system, new_string(thread, "main"), kMaxPriority, false);
  main_group = add_permanent_root(thread, *main);
  become_java_thread(thread, "main", false);
}

/// The class's initialiser writes zeros, so this comes after it, and before Unsafe copies the values.
void describe_machine(Thread& thread) {
  constexpr std::string_view kHolder = "jdk/internal/misc/UnsafeConstants";
  const Handle statics = mirror_handle(thread, LibraryClass(kHolder).initialized(thread));
  LibraryField<std::int32_t>(kHolder, "ADDRESS_SIZE0").set(statics, sizeof(void*));
  LibraryField<std::int32_t>(kHolder, "PAGE_SIZE").set(statics, support::kOsPageSize.count());
  LibraryField<bool>(kHolder, "UNALIGNED_ACCESS").set(statics, true);
}

/// The JMX server that -Dcom.sun.management.jmxremote asks for.
void start_management_agent(Thread& thread) {
  Class& agent = load_class(thread, Loader::boot(), "jdk/internal/agent/Agent");
  initialize(thread, agent);
  call(thread, *agent.declared_method("startAgent", "()V"));
}

/// Runs no Java code, which may not work yet.
void print_boot_failure(Thread& thread, Handle failure) {
  constexpr std::string_view kThrowable = "java/lang/Throwable";
  fmt::print(stderr, "Error occurred during initialization of VM\n");
  while (failure) {
    const Handle message = LibraryField<Object*>(kThrowable, "detailMessage").handle(thread, failure);
    fmt::print(stderr, "{}{}\n", failure->klass().java_name(), message ? ": " + to_utf8(thread, message) : "");
    if (const Handle backtrace = LibraryField<Object*>(kThrowable, "backtrace").handle(thread, failure)) {
      for (const Activation call :
           read_backtrace(thread, backtrace, LibraryField<std::int32_t>(kThrowable, "depth").get(failure)))
        fmt::print(stderr, "\tat {}.{}(line {})\n", call.method->holder->java_name(), call.method->name, call.line());
    }
    const Handle cause = LibraryField<Object*>(kThrowable, "cause").handle(thread, failure);
    failure = *cause == *failure ? Handle() : cause;
    if (failure) fmt::print(stderr, "Caused by: ");
  }
}

}  // namespace

void boot(Thread& thread) {
  prepare_malloc_arena();
  const HandleScope scope(thread);
  try {
    initialize_all(thread, {"java/lang/String", "java/lang/System", "java/lang/Class"});
    create_main_thread(thread);
    initialize_all(thread, {"java/lang/Module"});
    describe_machine(thread);
    initialize_all(thread, {"java/lang/reflect/Method", "java/lang/ref/Finalizer"});
    call(thread, set_up_system);
    finish_start(thread);

    initialize_all(thread, {"java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName",
                            "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"});
    // It reports its own failures: on standard output, with no stack trace.
    if (call<std::int32_t>(thread, set_up_modules, false, false) != 0) halt(thread, 1);
    // Packages need a location, which the library reads as that of one jar or folder.
    Loader::boot().unnamed_module().location = support::split(settings.boot_class_path, ':').front();
    call(thread, set_up_class_loaders);
    start_allocation_profile(thread);
    start_signal_dispatcher();
    if (*management_server) start_management_agent(thread);
  } catch (const Thrown&) {
    print_boot_failure(thread, take_exception(thread));
    halt(thread, 1);
  }
}

void become_java_thread(Thread& thread, std::optional<std::string_view> name, bool is_daemon, Handle group) {
  const HandleScope scope(thread);
  if (!group) group = Handle(thread, load(thread, *main_group));
  // The constructor asks for the current thread, so the object is that first.
  const Handle object = new_instance(thread, thread_class.initialized(thread));
  adopt_java_thread(thread, object);
  try {
    if (name) {
      call(thread, thread_constructor, object, group, new_string(thread, *name));
    } else {
      call(thread, unnamed_thread_constructor, object, group, Handle());
    }
  } catch (const Thrown&) {
    thread.java_thread = thread.carrier_thread = nullptr;
    throw;
  }
  holder_daemon.set(thread_holder.get(thread, object), is_daemon);
  announce_java_thread(thread);
}

Handle system_thread_group(Thread& thread) {
  return LibraryField<Object*>("java/lang/ThreadGroup", "parent").handle(thread, load(thread, *main_group));
}

void shut_down(Thread& thread, int status) {
  end_java_thread(thread);
  wait_for_user_threads(thread);
  try {
    become_java_thread(thread, "DestroyJavaVM", false);
    call(thread, run_shutdown_hooks);
  } catch (const Thrown&) {
    fmt::print(stderr, "minivm: the shutdown hooks could not run: {}\n", take_exception(thread)->klass().java_name());
  }
  halt(thread, status);
}

void halt(Thread& thread, int status) {
  write_allocation_profile(thread);
  finish_watching(thread);
  const Stopped for_ever(thread);
  wait_for_heap_dumps();
  heap().prepare_for_exit();
  remove_attach_socket();
  std::fflush(nullptr);
  exit_process(status);
}

}  // namespace runtime
