/// Keeps objects from starting to move while a mutator is in a critical section.
///
/// Once the collector waits, no new section begins, and each that was held back begins before the gate closes
/// again. So neither side starves.
#pragma once

#include <condition_variable>
#include <mutex>

#include "gc/parts/delays.h"

namespace gc {

class CriticalGate {
public:
  explicit CriticalGate(Delays& delays) : delays_(delays) {}

  /// For a mutator's outermost section. A safepoint.
  void enter(Mutator& mutator) {
    std::unique_lock lock(mutex_);
    if (!is_closed_) {
      ++inside_;
      return;
    }
    ++held_back_;
    const std::uint64_t openings = openings_;
    lock.unlock();
    delays_.block(mutator, DelayKind::critical, [&] {
      std::unique_lock waiting(mutex_);
      changed_.wait(waiting, [&] { return openings_ != openings; });
    });
  }

  void leave() {
    const std::lock_guard lock(mutex_);
    if (--inside_ == 0 && is_closed_) changed_.notify_all();
  }

  /// By the thread that runs collections. Returns when nobody is inside.
  void close() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    changed_.wait(lock, [&] { return inside_ == 0; });
  }

  void open() {
    const std::lock_guard lock(mutex_);
    is_closed_ = false;
    inside_ = held_back_;
    held_back_ = 0;
    ++openings_;
    changed_.notify_all();
  }

private:
  Delays& delays_;
  std::mutex mutex_;
  std::condition_variable changed_;
  int inside_ = 0;
  int held_back_ = 0;
  std::uint64_t openings_ = 0;
  bool is_closed_ = false;
};

}  // namespace gc
