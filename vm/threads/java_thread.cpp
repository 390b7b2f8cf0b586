#include "vm/threads/java_thread.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "gc/root_set.h"
#include "support/flag.h"
#include "support/os_cpu.h"
#include "support/problems.h"
#include "vm/execution/calls.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"
#include "vm/threads/monitors.h"
#include "vm/threads/os_thread.h"
#include "vm/vm.h"

namespace vm {
namespace {

support::Flag<std::int64_t> thread_stack_size{"ThreadStackSize", 1024, 0, 1 << 20,
                                              "A thread's stack in KiB, as -Xss sets it; 0 means 1024"};

/// An interpreted call takes about three times the stack that it does in HotSpot, for which programs choose sizes.
constexpr std::size_t kStackFactor = 3;
constexpr std::size_t kMinJavaStack = std::size_t{64} << 10;
constexpr std::size_t kMaxJavaStack = std::size_t{1} << 30;

const support::FlagCheck stack_size_check{[](support::Problems& problems) {
  if (*thread_stack_size != 0 && std::size_t(*thread_stack_size) << 10 < kMinJavaStack)
    problems.errors.emplace_back("ThreadStackSize must be 0, or at least 64 (-Xss64k)");
}};

LibraryClass thread_class{"java/lang/Thread"};
LibraryField<Carrier*> vm_thread{"java/lang/Thread", "eetop"};
LibraryField<std::int64_t> stack_size{"java/lang/Thread$FieldHolder", "stackSize"};
LibraryField<ThreadStatus> thread_status{"java/lang/Thread$FieldHolder", "threadStatus"};
LibraryMethod run_method{"java/lang/Thread", "run", "()V"};
LibraryMethod exit_method{"java/lang/Thread", "exit", "()V"};
LibraryMethod dispatch_uncaught{"java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"};

/// The threads that have started and not ended.
class LiveThreads {
public:
  void add(Thread& caller, Carrier& thread, Object* java_thread) {
    const std::lock_guard lock(mutex_);
    thread.announced = roots_.add(caller, address_of(java_thread));
    entries_.push_back({&thread, holder_daemon.get(thread_holder.get(caller, java_thread))});
    ++started_;
    peak_ = std::max(peak_, entries_.size());
  }

  void remove(Thread& caller, Carrier& thread) {
    const std::lock_guard lock(mutex_);
    const auto entry = std::ranges::find(entries_, &thread, &Entry::thread);
    if (entry == entries_.end()) return;
    roots_.remove(caller, std::exchange(thread.announced, nullptr));
    entries_.erase(entry);
    removed_.notify_all();
  }

  std::vector<Handle> objects(Thread& caller) {
    const std::lock_guard lock(mutex_);
    std::vector<Handle> objects;
    for (const Entry& entry : entries_) objects.emplace_back(caller, load(caller, *entry.thread->announced));
    return objects;
  }

  ThreadCounts counts() {
    const std::lock_guard lock(mutex_);
    return {started_, std::int32_t(entries_.size()),
            std::int32_t(std::ranges::count(entries_, true, &Entry::is_daemon)), std::int32_t(peak_)};
  }

  void reset_peak() {
    const std::lock_guard lock(mutex_);
    peak_ = entries_.size();
  }

  void wait_for_only_daemons() {
    std::unique_lock lock(mutex_);
    removed_.wait(lock, [this] { return std::ranges::all_of(entries_, &Entry::is_daemon); });
  }

private:
  struct Entry {
    Carrier* thread;
    bool is_daemon;
  };

  std::mutex mutex_;
  std::condition_variable removed_;
  gc::RootSet roots_{heap(), "live threads", gc::Strength::strong};
  std::vector<Entry> entries_;
  std::int64_t started_ = 0;
  std::size_t peak_ = 0;
};

LiveThreads& live() {
  static auto& threads = *new LiveThreads;
  return threads;
}

void run_java_thread(Carrier& carrier) {
  Thread& thread = carrier.attach_here();
  thread.java_thread = thread.carrier_thread = load(thread, *carrier.announced);
  describe_to_system(thread);
  try {
    call_virtual(thread, run_method, Handle(thread, thread.java_thread));
  } catch (const Thrown&) {
    // Still pending, for end_java_thread.
  }
  end_java_thread(thread);
  thread.detach();
}

void report_uncaught(Thread& thread, Handle java_thread) {
  try {
    call(thread, dispatch_uncaught, java_thread, take_exception(thread));
  } catch (const Thrown&) {
    fmt::print(stderr, "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
               take_exception(thread)->klass().java_name(), to_utf8(thread, thread_name.get(thread, java_thread)));
  }
}

}  // namespace

void set_status(Thread& thread, Object* java_thread, ThreadStatus status) {
  if (Object* fields = java_thread ? thread_holder.get(thread, java_thread) : nullptr)
    thread_status.set(fields, status);
}

ThreadStatus status_of(Thread& thread, Object* java_thread) {
  return thread_status.get(thread_holder.get(thread, java_thread));
}

StatusScope::StatusScope(Thread& thread, ThreadStatus status)
    : thread_(thread), waits_(status == ThreadStatus::blocked ? thread.carrier->blocked : thread.carrier->waited) {
  ++waits_.count;
  waits_.started = support::monotonic_nanoseconds();
  set_status(thread_, thread_.carrier_thread, status);
}

StatusScope::~StatusScope() {
  set_status(thread_, thread_.carrier_thread, ThreadStatus::runnable);
  waits_.finished_time += support::monotonic_nanoseconds() - std::exchange(waits_.started, 0);
}

std::size_t native_stack_size(std::size_t java_stack_size) {
  if (java_stack_size == 0) java_stack_size = (*thread_stack_size != 0 ? *thread_stack_size : 1024) << 10;
  return std::clamp(java_stack_size, kMinJavaStack, kMaxJavaStack) * kStackFactor + kStackReserve;
}

bool spawn(std::size_t java_stack_size, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, native_stack_size(java_stack_size));

  using Body = std::function<void()>;
  auto* owned = new Body(std::move(body));
  const auto run = [](void* argument) -> void* {
    const std::unique_ptr<Body> taken(static_cast<Body*>(argument));
    (*taken)();
    return nullptr;
  };
  pthread_t id;
  const bool started = pthread_create(&id, &attributes, run, owned) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) delete owned;
  return started;
}

void adopt_java_thread(Thread& thread, Handle java_thread) {
  thread.java_thread = thread.carrier_thread = *java_thread;
  vm_thread.set(java_thread, thread.carrier);
}

void announce_java_thread(Thread& thread) {
  set_status(thread, thread.carrier_thread, ThreadStatus::runnable);
  live().add(thread, *thread.carrier, thread.carrier_thread);
}

void start_java_thread(Thread& thread, Handle java_thread) {
  Carrier& child = Carrier::reserve(to_utf8(thread, thread_name.get(thread, java_thread)));
  vm_thread.set(java_thread, &child);
  set_status(thread, *java_thread, ThreadStatus::runnable);
  live().add(thread, child, *java_thread);
  const std::int64_t size = std::max<std::int64_t>(stack_size.get(thread_holder.get(thread, java_thread)), 0);

  bool started = false;
  {
    const Stopped stopped(thread);
    started = spawn(size, [&child] { run_java_thread(child); });
  }
  if (started) return;

  live().remove(thread, child);
  vm_thread.set(java_thread, nullptr);
  set_status(thread, *java_thread, ThreadStatus::unstarted);
  child.recycle();
  throw_new(thread, "java/lang/OutOfMemoryError",
            "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void end_java_thread(Thread& thread) {
  const HandleScope scope(thread);
  const Handle java_thread(thread, thread.carrier_thread);
  if (thread.pending_exception) report_uncaught(thread, java_thread);
  try {
    call(thread, exit_method, java_thread);
  } catch (const Thrown&) {
    take_exception(thread);  // nobody is left to tell
  }
  {
    const Synchronized lock(thread, java_thread);
    set_status(thread, *java_thread, ThreadStatus::terminated);
    vm_thread.set(java_thread, nullptr);
    live().remove(thread, *thread.carrier);  // whoever joins must not count it any more
    monitor_notify(thread, java_thread, true);
  }
  thread.java_thread = thread.carrier_thread = thread.scoped_value_cache = nullptr;
}

void wait_for_user_threads(Thread& thread) {
  LiveThreads& threads = live();
  const Stopped stopped(thread);
  threads.wait_for_only_daemons();
}

std::vector<Handle> list_live_threads(Thread& thread) { return live().objects(thread); }

ThreadCounts thread_counts() { return live().counts(); }

void reset_peak_thread_count() { live().reset_peak(); }

Handle live_threads(Thread& thread) {
  return new_array_of(thread, thread_class.loaded(thread), live().objects(thread));
}

Carrier* carrier_of(Object* java_thread) { return vm_thread.get(java_thread); }

}  // namespace vm
