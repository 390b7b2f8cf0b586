/// The life of a java.lang.Thread.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "vm/core/handle.h"
#include "vm/threads/carrier.h"

namespace vm {

/// The values of Thread.threadStatus.
enum class ThreadStatus : std::int32_t {
  unstarted = 0,
  terminated = 0x2,
  runnable = 0x5,
  sleeping = 0xe1,
  waiting = 0x191,
  waiting_timed = 0x1a1,
  parked = 0x291,
  parked_timed = 0x2a1,
  blocked = 0x401,
};
void set_status(Thread& thread, Object* java_thread, ThreadStatus status);
/// Of a platform thread.
ThreadStatus status_of(Thread& thread, Object* java_thread);

/// Shows a status for the length of a scope, then runnable again, and counts it among the thread's waits.
class StatusScope {
public:
  StatusScope(Thread& thread, ThreadStatus status);
  ~StatusScope();

private:
  Thread& thread_;
  Waits& waits_;
};

/// The size of a stack that holds `java_stack_size` bytes' worth of Java frames; 0 means -Xss.
std::size_t native_stack_size(std::size_t java_stack_size);
/// Starts a detached OS thread with such a stack. False if the system refuses. The body is not attached.
bool spawn(std::size_t java_stack_size, std::function<void()> body);

/// Makes a Thread object, which need not be constructed yet, the current thread and alive.
void adopt_java_thread(Thread& thread, Handle java_thread);
/// Counts the current thread, by now constructed, among the live threads.
void announce_java_thread(Thread& thread);
/// Thread.start0.
void start_java_thread(Thread& thread, Handle java_thread);
/// Hands a pending exception to the uncaught-exception handler, runs Thread.exit and wakes those who join.
/// The thread stays attached, with no Thread object.
void end_java_thread(Thread& thread);

/// Returns when only daemon threads are alive.
void wait_for_user_threads(Thread& thread);
/// The live platform threads, and a Thread[] of them.
std::vector<Handle> list_live_threads(Thread& thread);
Handle live_threads(Thread& thread);

struct ThreadCounts {
  std::int64_t started = 0;
  std::int32_t live = 0;
  std::int32_t daemons = 0;
  std::int32_t peak = 0;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();

/// The OS thread behind a live Thread object, or null.
Carrier* carrier_of(Object* java_thread);

}  // namespace vm
