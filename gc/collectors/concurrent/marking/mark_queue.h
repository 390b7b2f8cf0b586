/// Objects that are marked but not yet scanned.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

#include "gc/collectors/concurrent/marking/mark_entry.h"
#include "gc/collectors/concurrent/memory/page.h"

namespace gc::concurrent {

/// One generation's shared work, and the agreement among its workers that none is left.
///
/// Threads: any may publish.
class MarkQueue {
public:
  /// Leaves `stack` empty.
  void publish(MarkStack& stack);
  bool is_empty() const;

  /// A worker calls join(), then take() whenever its stack is empty, until that gives false. If it stops sooner it
  /// calls leave().
  void join();
  bool take(MarkStack& stack);
  void leave(MarkStack& stack);

  /// Whether a worker is waiting for others to share. A hint, hence relaxed.
  bool is_wanted() const { return hungry_.load(std::memory_order_relaxed) > 0; }

private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<MarkStack> stacks_;
  int busy_ = 0;
  std::atomic<int> hungry_ = 0;
};

}  // namespace gc::concurrent
