/// What other threads are doing, for stack traces, thread dumps and the thread bean.
///
/// Each thread is looked at in a handshake, so no two are seen at quite the same moment, and none waits for the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "vm/execution/stack_walk.h"
#include "vm/threads/java_thread.h"

namespace runtime {

/// Its handles belong to the thread that asked for it, which also keeps the activations' classes loaded.
struct ThreadSample {
  struct Monitor {
    vm::Handle object;
    std::int32_t depth;  ///< an index into `stack`, or -1 if the frame is not known
  };

  vm::Handle thread;
  vm::Handle carrier;  ///< of a virtual thread
  std::int64_t id = 0;
  std::int32_t os_id = 0;
  vm::ThreadStatus status = vm::ThreadStatus::runnable;
  bool is_in_native_code = false;
  vm::Waits blocked;
  vm::Waits waited;
  std::uint64_t allocated = 0;  ///< on its OS thread

  vm::Handle blocker;  ///< the monitor that it is entering or waiting on, or what it has parked for
  vm::Handle owner;    ///< the thread that holds that, unless it is a virtual one that holds a monitor while unmounted
  std::vector<vm::Activation> stack;
  std::vector<Monitor> monitors;

  bool is_parked() const { return status == vm::ThreadStatus::parked || status == vm::ThreadStatus::parked_timed; }
};

struct SampleRequest {
  /// Thread identifiers; all threads if absent.
  std::optional<std::unordered_set<std::int64_t>> ids;
  bool with_stacks = false;
  bool with_monitors = false;
  /// Gives the caller a handle to all that those threads' frames refer to.
  bool with_references = false;
};

/// The live platform threads and the mounted virtual ones, by identifier. Runs no Java code and allocates no object.
std::vector<ThreadSample> sample_threads(vm::Thread& thread, const SampleRequest& request);
/// Null if there is none.
const ThreadSample* find_sample(const std::vector<ThreadSample>& samples, std::int64_t id);

std::int64_t id_of(vm::Ref java_thread);
/// The thread that holds a lock of java.util.concurrent. Null for any other object.
vm::Object* synchronizer_owner(vm::Thread& thread, vm::Object* object);

/// In nanoseconds, or -1 if the OS thread has ended.
std::int64_t cpu_time_of(std::int32_t os_id, bool only_user_time = false);

}  // namespace runtime
