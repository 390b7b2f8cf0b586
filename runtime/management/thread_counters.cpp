/// The thread bean's figures: counts of threads, and each one's CPU time and allocated bytes.
#include <unordered_map>

#include "runtime/diagnostics/thread_samples.h"
#include "runtime/natives/table.h"
#include "vm/threads/safepoints.h"
#include "vm/vm.h"

namespace runtime {
namespace {

/// Stands for the current thread where the library passes one identifier.
constexpr std::int64_t kCurrentThread = 0;
constexpr std::int64_t kNotAlive = -1;

/// By thread identifier.
using Figures = std::unordered_map<std::int64_t, std::int64_t>;
using Measure = Figures (*)(Thread&, const std::unordered_set<std::int64_t>&);

template <bool kOnlyUserTime>
Figures cpu_times(Thread& thread, const std::unordered_set<std::int64_t>& ids) {
  Figures times;
  for (const Handle java_thread : list_live_threads(thread))
    if (const Carrier* other = carrier_of(*java_thread); other && ids.contains(id_of(java_thread)))
      times[id_of(java_thread)] = cpu_time_of(other->os_id, kOnlyUserTime);
  return times;
}

Figures allocations(Thread& thread, const std::unordered_set<std::int64_t>& ids) {
  Figures bytes;
  for (const ThreadSample& sample : sample_threads(thread, {.ids = ids}))
    if (!sample.carrier) bytes[sample.id] = std::int64_t(sample.allocated);
  return bytes;
}

std::int64_t figure_of(const Figures& figures, std::int64_t id) {
  return figures.contains(id) ? figures.at(id) : kNotAlive;
}

template <Measure kMeasure>
void measure_many(Thread& thread, Handle ids, Handle result) {
  const auto listed = [&] { return ids.array()->elements<std::int64_t>(); };
  const Figures figures = kMeasure(thread, {listed().begin(), listed().end()});
  for (std::size_t i = 0; i < listed().size(); ++i)
    result.array()->elements<std::int64_t>()[i] = figure_of(figures, listed()[i]);
}

template <bool kOnlyUserTime>
std::int64_t one_cpu_time(Thread& thread, std::int64_t id) {
  if (id == kCurrentThread) return cpu_time_of(thread.carrier->os_id, kOnlyUserTime);
  return figure_of(cpu_times<kOnlyUserTime>(thread, {id}), id);
}

std::int64_t one_allocation(Thread& thread, std::int64_t id) {
  return id == kCurrentThread ? std::int64_t(gc::Heap::allocated_by(thread)) : figure_of(allocations(thread, {id}), id);
}

std::int64_t total_allocation(Thread& thread) {
  const Thread* const asker = &thread;
  std::atomic<std::uint64_t> total = 0;
  const Stopped stopped(thread);
  handshake_all([&](Thread& each) {
    total += gc::Heap::allocated_by(each) + (&each == asker ? heap().allocated_by_detached() : 0);
  });
  return std::int64_t(total);
}

/// Of all threads, which is all that the library ever asks for.
void reset_waiting_times(Thread& thread) {
  const Stopped stopped(thread);
  handshake_all([](Thread& each) { each.carrier->blocked.finished_time = each.carrier->waited.finished_time = 0; });
}

// Measuring costs nothing, so these switches only tell the library whether to show the figures.
std::atomic<bool> shows_cpu_time = true;
std::atomic<bool> shows_allocation = true;

template <std::atomic<bool>& kSwitch>
bool is_shown(Thread& /*thread*/) {
  return kSwitch;
}

template <std::atomic<bool>& kSwitch>
void set_shown(Thread& /*thread*/, bool shown) {
  kSwitch = shown;
}

template <auto kCount>
auto count_of_threads(Thread& /*thread*/) {
  return thread_counts().*kCount;
}

void reset_peak_threads(Thread& /*thread*/) { reset_peak_thread_count(); }

const NativeTable thread_count_natives{
    "sun/management/VMManagementImpl",
    {
        {"getTotalThreadCount", leaf_entry<count_of_threads<&ThreadCounts::started>>},
        {"getLiveThreadCount", leaf_entry<count_of_threads<&ThreadCounts::live>>},
        {"getPeakThreadCount", leaf_entry<count_of_threads<&ThreadCounts::peak>>},
        {"getDaemonThreadCount", leaf_entry<count_of_threads<&ThreadCounts::daemons>>},
        {"isThreadCpuTimeEnabled", leaf_entry<is_shown<shows_cpu_time>>},
        {"isThreadAllocatedMemoryEnabled", leaf_entry<is_shown<shows_allocation>>},
    }};

const NativeTable thread_counter_natives{
    "sun/management/ThreadImpl",
    {
        {"getThreads", native_entry<live_threads>},
        {"resetPeakThreadCount0", leaf_entry<reset_peak_threads>},
        {"resetContentionTimes0", native_entry<reset_waiting_times>},
        {"getThreadTotalCpuTime0", native_entry<one_cpu_time<false>>},
        {"getThreadTotalCpuTime1", native_entry<measure_many<cpu_times<false>>>},
        {"getThreadUserCpuTime0", native_entry<one_cpu_time<true>>},
        {"getThreadUserCpuTime1", native_entry<measure_many<cpu_times<true>>>},
        {"getThreadAllocatedMemory0", native_entry<one_allocation>},
        {"getThreadAllocatedMemory1", native_entry<measure_many<allocations>>},
        {"getTotalThreadAllocatedMemory", native_entry<total_allocation>},
        {"setThreadCpuTimeEnabled0", leaf_entry<set_shown<shows_cpu_time>>},
        {"setThreadAllocatedMemoryEnabled0", leaf_entry<set_shown<shows_allocation>>},
    }};

}  // namespace
}  // namespace runtime
