/// The process and its surroundings: clocks, memory, properties, exit, and which optional features exist.
#include <chrono>

#include "runtime/boot.h"
#include "runtime/jdk.h"
#include "runtime/jni/environment.h"
#include "runtime/natives/table.h"
#include "runtime/settings.h"
#include "runtime/watch/watch.h"
#include "support/container.h"
#include "support/flag.h"
#include "support/os_cpu.h"

namespace runtime {
namespace {

using std::chrono::duration_cast;

std::chrono::nanoseconds since_epoch() { return std::chrono::system_clock::now().time_since_epoch(); }

std::int64_t nano_time(Thread& /*thread*/) { return support::monotonic_nanoseconds(); }
std::int64_t time_millis(Thread& /*thread*/) { return duration_cast<std::chrono::milliseconds>(since_epoch()).count(); }

const NativeTable system_natives{"java/lang/System",
                                 {{"nanoTime", leaf_entry<nano_time>}, {"currentTimeMillis", leaf_entry<time_millis>}}};

std::int32_t processors(Thread& /*thread*/) { return support::processor_count(); }
std::int64_t max_memory(Thread& /*thread*/) { return heap().usage().max; }
std::int64_t total_memory(Thread& /*thread*/) { return heap().usage().committed; }
std::int64_t free_memory(Thread& /*thread*/) {
  const gc::HeapUsage usage = heap().usage();
  return usage.committed - usage.used;
}
void collect(Thread& thread) { heap().collect(thread); }

const NativeTable runtime_natives{"java/lang/Runtime",
                                  {
                                      {"availableProcessors", native_entry<processors>},
                                      {"maxMemory", native_entry<max_memory>},
                                      {"totalMemory", native_entry<total_memory>},
                                      {"freeMemory", native_entry<free_memory>},
                                      {"gc", native_entry<collect>},
                                  }};

void halt_with(Thread& thread, std::int32_t status) { halt(thread, status); }

const NativeTable shutdown_natives{"java/lang/Shutdown",
                                   {{"beforeHalt", does_nothing}, {"halt0", native_entry<halt_with>}}};

/// Names and values take turns.
Handle vm_properties(Thread& thread) {
  std::vector<std::string> texts;
  for (const Property& property : system_properties()) texts.insert(texts.end(), {property.name, property.value});
  return platform_strings(thread, texts);
}

const NativeTable property_natives{"jdk/internal/util/SystemProps$Raw",
                                   {{"vmProperties", native_entry<vm_properties>}}};

/// Nanoseconds from a second of the epoch until now, or -1 if that second is more than 2^32 away.
std::int64_t nanos_since(Thread& /*thread*/, std::int64_t second) {
  constexpr std::int64_t kRange = std::int64_t{1} << 32;
  const std::chrono::nanoseconds now = since_epoch();
  const std::int64_t this_second = duration_cast<std::chrono::seconds>(now).count();
  if (second <= this_second - kRange || second >= this_second + kRange) return -1;
  return (now - std::chrono::seconds(second)).count();
}

const NativeTable vm_natives{"jdk/internal/misc/VM",
                             {
                                 {"initialize", does_nothing},
                                 {"getNanoTimeAdjustment", leaf_entry<nanos_since>},
                                 {"getRuntimeArguments", native_entry<new_source_launcher_arguments>},
                             }};

/// No tool can attach to read the library's counters, so each has memory of its own, never freed.
Handle new_counter(Thread& thread, Handle /*perf*/, Handle /*name*/, std::int32_t /*variability*/,
                   std::int32_t /*units*/, std::int64_t value) {
  return jni::new_direct_buffer(thread, new std::int64_t(value), sizeof value);
}
Handle new_text_counter(Thread& thread, Handle /*perf*/, Handle /*name*/, std::int32_t /*variability*/,
                        std::int32_t /*units*/, Handle text, std::int32_t capacity) {
  const std::span<const char> bytes = non_null(thread, text).array()->elements<char>();
  std::string& counter = *new std::string(bytes.begin(), bytes.end());
  counter.resize(std::max(capacity, 0));
  return jni::new_direct_buffer(thread, counter.data(), jlong(counter.size()));
}
std::int64_t ticks_per_second(Thread& /*thread*/) { return std::nano::den; }

const NativeTable perf_natives{"jdk/internal/perf/Perf",
                               {
                                   {"createLong", native_entry<new_counter>},
                                   {"createByteArray", native_entry<new_text_counter>},
                                   {"highResCounter", leaf_entry<nano_time>},
                                   {"highResFrequency", leaf_entry<ticks_per_second>},
                               }};

Handle same_properties(Thread& /*thread*/, Handle properties) { return properties; }

const NativeTable agent_natives{"jdk/internal/vm/VMSupport", {{"initAgentProperties", native_entry<same_properties>}}};

/// With no vector registers to use, the Vector API runs its own Java code, and prefers its smallest shape.
std::int32_t most_lanes(Thread& /*thread*/) { return -1; }
Handle vector_features(Thread& thread) { return new_string(thread, ""); }

const NativeTable vector_natives{
    "jdk/internal/vm/vector/VectorSupport",
    {{"getMaxLaneCount", leaf_entry<most_lanes>}, {"getCPUFeatures", native_entry<vector_features>}}};

bool preview_enabled(Thread& /*thread*/) { return settings.preview_enabled; }

const NativeTable preview_natives{"jdk/internal/misc/PreviewFeatures",
                                  {{"isPreviewEnabled", leaf_entry<preview_enabled>}}};

bool uses_container_limits(Thread& /*thread*/) {
  return support::find_flag("UseContainerSupport")->value_text() == "true";
}
bool has_container_limits(Thread& /*thread*/) {
  return support::container_memory_limit() || support::container_cpu_quota();
}

const NativeTable container_natives{"jdk/internal/platform/CgroupMetrics",
                                    {{"isUseContainerSupport", native_entry<uses_container_limits>},
                                     {"isContainerized0", native_entry<has_container_limits>}}};

// The library asks whether these features exist. Without HotSpot's linker it takes the one on libffi.
const NativeTable no_generated_stubs{"jdk/internal/vm/ForeignLinkerSupport", {{"isSupported0", does_nothing}}};
const NativeTable no_class_data_sharing{"jdk/internal/misc/CDS",
                                        {
                                            {"getCDSConfigStatus", does_nothing},
                                            {"getRandomSeedForDumping", does_nothing},
                                            {"initializeFromArchive", does_nothing},
                                            {"needsClassInitBarrier0", does_nothing},
                                        }};

}  // namespace
}  // namespace runtime
