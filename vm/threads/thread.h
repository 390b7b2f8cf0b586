/// One stack of Java frames and all that goes with it.
///
/// Every function that touches the heap takes the Thread as a parameter, compiled code too. Nothing keeps it in
/// thread-local storage across a call, so a stack and its Thread can move between OS threads together.
///
/// A fiber has a Thread of its own too. While it is mounted it stands in for the OS thread's, its *carrier*.
///
/// A thread is *running*, and may hold Object pointers between two safepoints, or *stopped*, and holds only handles.
/// Threads are recycled but never freed, so a late unpark through a stale pointer is only a spurious wake-up.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "gc/barriers/mutator.h"
#include "gc/object/address.h"
#include "vm/execution/entry.h"
#include "vm/threads/event.h"
#include "vm/threads/handle_stack.h"

namespace vm {

class Fiber;
class Monitor;
struct Frame;
struct PendingDefinition;

/// Stack below Thread::stack_limit, for the VM and for native code: the JDK's keeps buffers of 64 KiB there.
inline constexpr std::size_t kStackReserve = std::size_t{160} << 10;

/// How often a thread has waited in one way, and for how many nanoseconds.
struct Waits {
  std::int64_t count = 0;
  std::int64_t finished_time = 0;
  std::int64_t started = 0;  ///< on System.nanoTime's clock; 0 unless it is waiting now
};

class Thread : public gc::Mutator {
public:
  /// Makes the calling OS thread known to the VM, running. It has no java.lang.Thread yet.
  static Thread& attach(std::string name);
  void detach();
  /// attach() in two steps, for a parent that must know its child's Thread. An unused one goes back with recycle().
  static Thread& reserve(std::string name);
  void attach_here();
  void recycle();
  /// Null on a thread that is not attached. Only for entry points that are not given the thread.
  static Thread* current();

  /// A number for `lock_token`. A Thread or a fiber's stack gets one, and is reused together with it.
  static std::uint32_t new_lock_token();

  /// Lets another stack take this one's place on the OS thread, with its share of the heap and its current thread.
  void hand_over_to(Thread& next);

  /// A safepoint.
  void poll() {
    if (is_wanted()) [[unlikely]]
      answer_requests();
  }
  // Relaxed is enough: answer_requests() reads the requests again, with ordering.
  bool is_wanted() const { return requests.load(std::memory_order_relaxed) != 0; }

  /// Leaves and re-enters the running state; resume() is a safepoint. Prefer the scopes below.
  void stop();
  void resume();

  // Compiled code reads these at fixed offsets.
  std::atomic<std::uint32_t> requests = 0;  ///< not zero: call poll() soon
  std::uint32_t lock_token = 0;             ///< the lock word of an object that this thread has locked once
  Object* pending_exception = nullptr;
  std::uintptr_t stack_limit = 0;  ///< a Java frame below this address is a StackOverflowError
  Object* java_thread = nullptr;   ///< Thread.currentThread()
  Object* carrier_thread = nullptr;
  Object* scoped_value_cache = nullptr;
  bool has_faulted = false;  ///< compiled code has just skipped an access to a mapped file that has shrunk

  /// The fields that hold objects, for the collector and for hand_over_to().
  static constexpr std::array kRootFields{&Thread::pending_exception, &Thread::java_thread, &Thread::carrier_thread,
                                          &Thread::scoped_value_cache};

  Frame* top_frame = nullptr;
  HandleStack handles;
  const PendingDefinition* defining = nullptr;  ///< the classes that wait for this thread to load their supertypes

  /// A JNIEnv* is the address of this field.
  const void* jni_functions = nullptr;

  std::uint32_t hash_state = 0;  ///< for identity hashes

  Thread* carrier = this;
  Fiber* fiber = nullptr;    ///< whose stack this is, unless it is an OS thread's
  Thread* parent = nullptr;  ///< of a mounted fiber: the stack that waits for it to yield
  bool is_virtual = false;   ///< whether this is the stack of a virtual thread
  std::uint32_t pins = 0;    ///< see Pinned

  Object** awaited = nullptr;     ///< the handle of a monitor that it is waiting to enter, or waiting on
  Object** lock_list = nullptr;   ///< the handle of the innermost frame's that has one: see lock_list.h
  bool has_native_locks = false;  ///< whether JNI has locked anything for it, which it may never release

  // These mean something only in a carrier.
  std::atomic<Thread*> active = this;  ///< the stack that the OS thread is on
  gc::Slot* announced = nullptr;  ///< a root through which other threads can read carrier_thread, while that is alive
  Event permit;                   ///< LockSupport's
  Event wakeup;                   ///< for monitors and sleep
  enum class State : std::uint8_t { running, stopped, held };
  std::atomic<State> state = State::stopped;  ///< see safepoints.h
  std::string name;                           ///< as it was when the thread attached; for logs

  std::atomic<std::int32_t> os_id = 0;  ///< 0 until it has attached
  std::vector<Monitor*> spare_monitors;
  Waits blocked;  ///< to enter a monitor
  Waits waited;   ///< in Object.wait, sleep and park

  /// Last, because few calls touch much of it.
  std::array<Word, kMaxArguments - kRegisterArguments> extra_arguments;

private:
  void answer_requests(bool is_held = false);
};

/// The thread is stopped inside this scope, so it may block. Leaving it is a safepoint.
class Stopped {
public:
  explicit Stopped(Thread& thread) : thread_(thread) { thread_.stop(); }
  ~Stopped() { thread_.resume(); }
  Stopped(const Stopped&) = delete;

private:
  Thread& thread_;
};

/// A fiber stays on its carrier inside this scope, because C++ or native frames may hold what belongs to the OS thread.
class Pinned {
public:
  explicit Pinned(Thread& thread) : thread_(thread) { ++thread_.pins; }
  ~Pinned() { --thread_.pins; }
  Pinned(const Pinned&) = delete;

private:
  Thread& thread_;
};

/// The opposite of Stopped, for native code that calls into the VM. Entering it is a safepoint.
class Running {
public:
  explicit Running(Thread& thread) : thread_(thread) { thread_.resume(); }
  ~Running() { thread_.stop(); }
  Running(const Running&) = delete;

private:
  Thread& thread_;
};

}  // namespace vm
