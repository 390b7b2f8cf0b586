/// The natives of the runtime, class-loading and compilation beans, and what the library may ask of all beans.
/// The operating system's bean needs nothing from the VM.
#include <unistd.h>

#include "runtime/jdk.h"
#include "runtime/jni/function.h"
#include "runtime/natives/table.h"
#include "support/log.h"
#include "support/os_cpu.h"
#include "vm/classes/unloading.h"

namespace runtime {
namespace {

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";
constexpr const char* kUnsupported = "java/lang/UnsupportedOperationException";

const support::Log collection_log{"gc"};
const support::Log class_log{"class", "load"};

Handle interface_version(Thread& thread) { return new_string(thread, "4.0"); }

void declare_optional_features(Thread& thread) {
  const Handle statics = mirror_handle(thread, LibraryClass(kManagement).loaded(thread));
  for (const char* feature :
       {"compTimeMonitoringSupport", "threadContentionMonitoringSupport", "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport",
        "threadAllocatedMemorySupport", "gcNotificationSupport", "remoteDiagnosticCommandsSupport"})
    LibraryField<bool>(kManagement, feature).set(statics, true);
}

std::int32_t process_id(Thread& /*thread*/) { return getpid(); }
std::int32_t available_processors(Thread& /*thread*/) { return support::processor_count(); }
std::int64_t uptime_millis(Thread& /*thread*/) { return std::int64_t(support::in_milliseconds(support::uptime())); }

std::int64_t start_millis(Thread& /*thread*/) {
  const support::Seconds start = std::chrono::system_clock::now().time_since_epoch() - support::uptime();
  return std::int64_t(support::in_milliseconds(start));
}

std::int64_t compile_millis(Thread& /*thread*/) {
  return std::int64_t(support::in_milliseconds(support::compiler_cpu_time()));
}

std::int64_t classes_loaded(Thread& /*thread*/) { return class_counts().loaded; }
std::int64_t classes_unloaded(Thread& /*thread*/) { return class_counts().unloaded; }

template <const support::Log& kLog>
bool is_verbose(Thread& /*thread*/) {
  return kLog.is_verbose();
}

template <const support::Log& kLog>
void set_verbose(Thread& /*thread*/, bool wanted) {
  kLog.set_verbose(wanted);
}

void set_verbose_gc(Thread& thread, Handle /*bean*/, bool wanted) { set_verbose<collection_log>(thread, wanted); }

const NativeTable management_natives{kManagement,
                                     {
                                         {"getVersion0", native_entry<interface_version>},
                                         {"initOptionalSupportFields", native_entry<declare_optional_features>},
                                         {"getProcessId", leaf_entry<process_id>},
                                         {"getAvailableProcessors", leaf_entry<available_processors>},
                                         {"getVmArguments0", native_entry<new_vm_arguments>},
                                         {"getUptime0", leaf_entry<uptime_millis>},
                                         {"getStartupTime", leaf_entry<start_millis>},
                                         {"getTotalCompileTime", leaf_entry<compile_millis>},
                                         {"getTotalClassCount", leaf_entry<classes_loaded>},
                                         {"getUnloadedClassCount", leaf_entry<classes_unloaded>},
                                         {"getVerboseClass", leaf_entry<is_verbose<class_log>>},
                                         {"endAOTRecording", does_nothing},
                                         {"getVerboseGC", leaf_entry<is_verbose<collection_log>>},
                                     }};

const NativeTable verbose_class_natives{"sun/management/ClassLoadingImpl",
                                        {{"setVerboseClass", native_entry<set_verbose<class_log>>}}};
const NativeTable verbose_gc_natives{"sun/management/MemoryImpl", {{"setVerboseGC", native_entry<set_verbose_gc>}}};

/// Stands for any function of HotSpot's management interface: each takes a JNIEnv, and returns in a register.
jlong refuse_internal_counter() {
  jni::enter<void>(
      [](Thread& thread) { throw_new(thread, kUnsupported, "HotSpot's internal counters are not in minivm"); });
  return 0;
}

jint management_interface_version() { return 0x20040000; }

}  // namespace
}  // namespace runtime

// The JDK's management libraries will not load without this. Only the natives that no table here has reach it.
extern "C" {

void* JVM_GetManagement(jint /*version*/) {
  static std::array<void*, 41> functions = [] {
    std::array<void*, 41> table;
    table.fill(reinterpret_cast<void*>(runtime::refuse_internal_counter));
    table[2] = reinterpret_cast<void*>(runtime::management_interface_version);
    return table;
  }();
  return functions.data();
}

}  // extern "C"
