/// What HotSpotDiagnosticMXBean.dumpThreads asks of the VM. Its dump is the only one with unmounted virtual threads.
#include "runtime/diagnostics/thread_samples.h"
#include "runtime/natives/stack_trace.h"
#include "runtime/natives/table.h"

namespace runtime {
namespace {

constexpr std::string_view kSnapshot = "jdk/internal/vm/ThreadSnapshot";
constexpr std::string_view kSnapshotLock = "jdk/internal/vm/ThreadSnapshot$ThreadLock";
LibraryClass snapshot_class{kSnapshot};
LibraryClass snapshot_lock_class{kSnapshotLock};
LibraryField<Object*> snapshot_name{kSnapshot, "name"};
LibraryField<ThreadStatus> snapshot_status{kSnapshot, "threadStatus"};
LibraryField<Object*> snapshot_carrier{kSnapshot, "carrierThread"};
LibraryField<Object*> snapshot_trace{kSnapshot, "stackTrace"};
LibraryField<Object*> snapshot_locks{kSnapshot, "locks"};
LibraryField<Object*> snapshot_blocker{kSnapshot, "blockerObject"};
LibraryField<std::int32_t> lock_depth{kSnapshotLock, "depth"};
LibraryField<Object*> lock_object{kSnapshotLock, "obj"};

enum class BlockerKind : std::int32_t { parked_for, waiting_to_lock, waiting_on };
LibraryField<BlockerKind> snapshot_blocker_kind{kSnapshot, "blockerTypeOrdinal"};

LibraryField<Object*> blocker_of_thread{"java/lang/Thread", "parkBlocker"};
LibraryField<std::int32_t> enum_ordinal{"java/lang/Enum", "ordinal"};
LibraryMethod state_of_thread{"java/lang/Thread", "threadState", "()Ljava/lang/Thread$State;"};
LibraryMethod trace_of_thread{"java/lang/Thread", "asyncGetStackTrace", "()[Ljava/lang/StackTraceElement;"};

void describe_running(Thread& thread, Handle snapshot, const ThreadSample& sample) {
  snapshot_status.set(snapshot, sample.status);
  snapshot_carrier.set(thread, snapshot, sample.carrier);
  snapshot_trace.set(thread, snapshot, new_trace(thread, sample.stack));
  snapshot_blocker.set(thread, snapshot, sample.blocker);
  if (!sample.is_parked())
    snapshot_blocker_kind.set(
        snapshot, sample.status == ThreadStatus::blocked ? BlockerKind::waiting_to_lock : BlockerKind::waiting_on);

  std::vector<Handle> locks;
  for (const ThreadSample::Monitor& monitor : sample.monitors) {
    locks.push_back(new_instance(thread, snapshot_lock_class.initialized(thread)));
    lock_depth.set(locks.back(), monitor.depth);
    lock_object.set(thread, locks.back(), monitor.object);
  }
  snapshot_locks.set(thread, snapshot, new_array_of(thread, snapshot_lock_class.loaded(thread), locks));
}

/// Only the library can keep such a thread from being mounted meanwhile, and it does not tell of monitors.
void describe_unmounted(Thread& thread, Handle snapshot, Handle java_thread) {
  constexpr ThreadStatus kByState[] = {ThreadStatus::unstarted, ThreadStatus::runnable,     ThreadStatus::blocked,
                                       ThreadStatus::parked,    ThreadStatus::parked_timed, ThreadStatus::terminated};
  const std::int32_t state = enum_ordinal.get(call_virtual<Handle>(thread, state_of_thread, java_thread));
  snapshot_status.set(snapshot, kByState[state]);
  snapshot_trace.set(thread, snapshot, call_virtual<Handle>(thread, trace_of_thread, java_thread));
  snapshot_blocker.set(thread, snapshot, blocker_of_thread.get(thread, java_thread));
}

/// Null for a thread that has ended.
Handle take_snapshot(Thread& thread, Handle java_thread) {
  const Handle snapshot = new_instance(thread, snapshot_class.initialized(thread));
  snapshot_name.set(thread, snapshot, thread_name.get(thread, java_thread));
  const std::vector<ThreadSample> samples = sample_threads(
      thread, {.ids = std::unordered_set{id_of(java_thread)}, .with_stacks = true, .with_monitors = true});
  samples.empty() ? describe_unmounted(thread, snapshot, java_thread)
                  : describe_running(thread, snapshot, samples.front());
  return snapshot_status.get(snapshot) == ThreadStatus::terminated ? Handle() : snapshot;
}

const NativeTable snapshot_natives{kSnapshot, {{"create", native_entry<take_snapshot>}}};

}  // namespace
}  // namespace runtime
