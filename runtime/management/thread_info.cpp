/// The thread bean's ThreadInfo objects and deadlocks.
#include <algorithm>

#include "runtime/diagnostics/deadlocks.h"
#include "runtime/management/synchronizers.h"
#include "runtime/natives/stack_trace.h"
#include "runtime/natives/table.h"
#include "support/os_cpu.h"

namespace runtime {
namespace {

LibraryClass java_thread_class{"java/lang/Thread"};
LibraryClass thread_info_class{"java/lang/management/ThreadInfo"};
LibraryMethod thread_info_constructor{
    "java/lang/management/ThreadInfo", "<init>",
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

std::atomic<bool> shows_waiting_times = false;

bool are_waiting_times_shown(Thread& /*thread*/) { return shows_waiting_times; }
void show_waiting_times(Thread& /*thread*/, bool shown) { shows_waiting_times = shown; }

std::int64_t waiting_millis(const Waits& waits) {
  if (!shows_waiting_times) return -1;
  return (waits.finished_time + (waits.started ? support::monotonic_nanoseconds() - waits.started : 0)) / 1'000'000;
}

Handle new_thread_info(Thread& thread, const ThreadSample& sample, std::int32_t max_depth,
                       std::span<const Handle> synchronizers) {
  constexpr std::int32_t kInNativeCode = 0x00400000;  // see ManagementFactoryHelper
  const std::size_t depth = max_depth < 0 ? sample.stack.size() : std::min<std::size_t>(max_depth, sample.stack.size());
  const Handle trace = new_trace(thread, std::span(sample.stack).first(depth));

  std::vector<Handle> monitors;
  std::vector<std::int32_t> depths;
  for (const ThreadSample::Monitor& monitor : sample.monitors) {
    if (monitor.depth >= std::int32_t(depth)) continue;
    monitors.push_back(monitor.object);
    depths.push_back(monitor.depth);
  }
  const Handle depth_array = new_array(thread, Type::int_, std::int32_t(depths.size()));
  std::ranges::copy(depths, depth_array.array()->elements<std::int32_t>().begin());

  Class& objects = object_class.loaded(thread);
  return construct(thread, thread_info_constructor, sample.thread,
                   std::int32_t(sample.status) | (sample.is_in_native_code ? kInNativeCode : 0), sample.blocker,
                   sample.owner, sample.blocked.count, waiting_millis(sample.blocked), sample.waited.count,
                   waiting_millis(sample.waited), trace, new_array_of(thread, objects, monitors), depth_array,
                   new_array_of(thread, objects, synchronizers));
}

/// A ThreadInfo, or null, for each identifier; for all platform threads if `id_array` is null.
Handle describe_threads(Thread& thread, Handle id_array, bool with_monitors, bool with_synchronizers,
                        std::int32_t max_depth) {
  SampleRequest request{.with_stacks = true, .with_monitors = with_monitors, .with_references = with_synchronizers};
  std::vector<std::int64_t> ids;
  if (id_array) {
    const auto listed = id_array.array()->elements<std::int64_t>();
    ids.assign(listed.begin(), listed.end());
    request.ids.emplace(ids.begin(), ids.end());
  }
  std::vector<ThreadSample> samples = sample_threads(thread, request);
  std::erase_if(samples, [](const ThreadSample& sample) { return bool(sample.carrier); });
  if (!id_array) std::ranges::transform(samples, std::back_inserter(ids), &ThreadSample::id);

  SynchronizersByOwner synchronizers = with_synchronizers ? find_owned_synchronizers(thread) : SynchronizersByOwner();
  std::vector<Handle> infos;
  for (const std::int64_t id : ids) {
    const ThreadSample* sample = find_sample(samples, id);
    infos.push_back(sample ? new_thread_info(thread, *sample, max_depth, synchronizers[id]) : Handle());
  }
  return new_array_of(thread, thread_info_class.loaded(thread), infos);
}

void fill_in_thread_infos(Thread& thread, Handle ids, std::int32_t max_depth, Handle result) {
  const Handle infos = describe_threads(thread, ids, false, false, max_depth);
  for (std::int32_t i = 0; i < infos.array()->length; ++i) set_element(thread, result, i, element(thread, infos, i));
}

/// Null if there are none.
template <bool kOnlyMonitors>
Handle deadlocked_threads(Thread& thread) {
  std::vector<Handle> threads;
  for (const Deadlock& deadlock : find_deadlocks(thread, kOnlyMonitors))
    std::ranges::transform(deadlock, std::back_inserter(threads), &ThreadSample::thread);
  return threads.empty() ? Handle() : new_array_of(thread, java_thread_class.loaded(thread), threads);
}

const NativeTable thread_info_natives{"sun/management/ThreadImpl",
                                      {
                                          {"getThreadInfo1", native_entry<fill_in_thread_infos>},
                                          {"dumpThreads0", native_entry<describe_threads>},
                                          {"findMonitorDeadlockedThreads0", native_entry<deadlocked_threads<true>>},
                                          {"findDeadlockedThreads0", native_entry<deadlocked_threads<false>>},
                                          {"setThreadContentionMonitoringEnabled0", leaf_entry<show_waiting_times>},
                                      }};

const NativeTable contention_natives{"sun/management/VMManagementImpl",
                                     {{"isThreadContentionMonitoringEnabled", leaf_entry<are_waiting_times_shown>}}};

}  // namespace
}  // namespace runtime
