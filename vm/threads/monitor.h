#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "vm/objects/handle.h"

namespace vm {

/// An inflated lock, with its wait set. Not fair: a running thread may overtake one that has just been woken.
///
/// Threads: a caller keeps the monitor's object alive, and so the monitor.
class Monitor {
public:
  /// Takes over from a lock word. `owner` is a lock token, or 0.
  void reset(std::uint32_t owner, std::uint32_t depth, std::uint32_t identity_hash);

  // Relaxed is enough: only this thread makes itself the owner, or stops being it.
  bool is_owned_by(const Thread& thread) const { return owner_.load(std::memory_order_relaxed) == thread.lock_token; }
  bool try_enter(Thread& thread);
  void enter(Thread& thread);

  /// For the owner only.
  void exit();
  /// Returns, as the owner again, after a notification, an interrupt or the deadline; true for the first.
  bool wait(Thread& thread, Deadline deadline);
  void notify(Thread& thread, bool all);

  std::atomic<std::uint32_t> hash = 0;
  /// A weak root; null while the monitor is free.
  gc::Slot* object = nullptr;

private:
  struct Waiter {
    Thread* thread;
    bool notified = false;
  };

  bool try_acquire(const Thread& thread);
  void release();
  void join_queue(Thread& thread);
  void acquire_from_queue(Thread& thread);

  std::atomic<std::uint32_t> owner_ = 0;
  std::uint32_t depth_ = 0;  ///< entries beyond the first; the owner's

  std::mutex mutex_;
  std::vector<Thread*> queue_;  ///< those that want to enter; each release wakes the first
  std::atomic<std::size_t> queue_size_ = 0;
  std::vector<Waiter*> waiters_;
};

}  // namespace vm
