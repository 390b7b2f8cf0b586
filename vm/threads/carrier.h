#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "gc/object/address.h"
#include "vm/core/thread.h"
#include "vm/execution/watermark.h"
#include "vm/threads/event.h"

namespace vm {

class Monitor;

/// How often a thread has waited in one way, and for how many nanoseconds.
struct Waits {
  std::int64_t count = 0;
  std::int64_t finished_time = 0;
  std::int64_t started = 0;  ///< on System.nanoTime's clock; 0 unless it is waiting now
};

/// An OS thread that the VM knows: what pauses stop, and what sleeps and is woken.
///
/// Carriers are recycled but never freed, so a late unpark through a stale pointer is only a spurious wake-up.
class Carrier {
public:
  /// Thread::attach() in two steps, for a parent that must know its child. An unused one goes back with recycle().
  static Carrier& reserve(std::string name);
  Thread& attach_here();
  void recycle();

  enum class State : std::uint8_t { running, stopped, held };
  std::atomic<State> state = State::stopped;  ///< see safepoints.h
  std::atomic<Thread*> active = &own;         ///< the stack that it is on
  Watermark watermark;

  std::string name;                     ///< as it was when the thread attached; for logs
  std::atomic<std::int32_t> os_id = 0;  ///< 0 until it has attached
  gc::Slot* announced = nullptr;  ///< a root through which other threads can read carrier_thread, while that is alive

  Event permit;   ///< LockSupport's
  Event wakeup;   ///< for monitors and sleep
  Waits blocked;  ///< to enter a monitor
  Waits waited;   ///< in Object.wait, sleep and park
  std::vector<Monitor*> spare_monitors;

  /// On the OS thread's own stack. Its `requests` are the carrier's.
  Thread own;
};

}  // namespace vm
