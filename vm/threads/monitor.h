#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>

#include "vm/core/handle.h"
#include "vm/threads/virtual_thread.h"

namespace vm {

/// An inflated lock, with its wait set. Not fair: a running thread may overtake one that has just been woken.
///
/// Threads: a caller is counted among its `uses`: see monitor_table.h.
class Monitor {
public:
  /// Takes over from a lock word. `owner` is a lock token, or 0.
  void reset(std::uint32_t owner, std::uint32_t depth, std::uint32_t identity_hash);

  // Relaxed is enough: only this thread makes itself the owner, or stops being it.
  bool is_owned_by(const Thread& thread) const { return owner_.load(std::memory_order_relaxed) == thread.lock_token; }
  std::uint32_t owner() const { return owner_; }
  /// Replaces the owner, which must be gone, and says how often that had entered.
  std::uint32_t hand_to(std::uint32_t owner);
  bool try_enter(Thread& thread);
  void enter(Thread& thread);

  /// For the owner only.
  void exit(Thread& thread);
  /// Returns, as the owner again, after a notification, an interrupt or the deadline; true for the first.
  bool wait(Thread& thread, Deadline deadline);
  void notify(Thread& thread, bool all);

  std::atomic<std::uint32_t> hash = 0;

  // The table's.
  std::uint32_t index = 0;
  /// One for each entry that has not been left, and for each thread that is waiting to enter or is looking at it.
  std::atomic<std::uint32_t> uses = 0;
  gc::Slot* object = nullptr;  ///< a weak root

private:
  struct Sleeper {
    explicit Sleeper(Thread& thread);

    Thread& thread;
    std::optional<Unmounted> unmounted;  ///< unless it blocks its OS thread
    bool notified = false;
  };
  /// A sleeper moves from list to list, and stays at one address.
  using Sleepers = std::list<Sleeper>;

  bool try_acquire(const Thread& thread);
  void release(Thread& thread);
  Sleepers& queue_for(const Sleeper& sleeper) { return sleeper.unmounted ? unmounted_queue_ : queue_; }
  void join_queue(Sleepers& from, Sleepers::iterator sleeper);
  void acquire_from_queue(Sleepers::iterator sleeper, Sleepers& done);
  void stay_mounted(Sleepers::iterator sleeper, bool is_queued);

  std::atomic<std::uint32_t> owner_ = 0;
  std::uint32_t depth_ = 0;  ///< entries beyond the first; the owner's

  std::mutex mutex_;
  /// Those that want to enter. Each release wakes the first of both: an unmounted thread may find no carrier, because
  /// all of them are in the other queue.
  Sleepers queue_;
  Sleepers unmounted_queue_;
  std::atomic<std::size_t> queue_size_ = 0;  ///< of both
  Sleepers waiters_;
};

}  // namespace vm
