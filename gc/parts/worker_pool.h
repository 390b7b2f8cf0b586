/// The threads that share a phase's work. The caller is the first of them, so one worker costs no hand-over.
///
/// Threads: one at a time calls run().
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "gc/parts/threads.h"
#include "support/function_ref.h"

namespace gc {

class WorkerPool {
public:
  explicit WorkerPool(CollectorThreads& threads) : threads_(threads) {}

  /// Runs `task` on `count` threads at once, and returns when all have finished.
  void run(int count, support::FunctionRef<void()> task);

  /// Has the threads end. No task is running, and none will.
  void stop();

private:
  void serve();

  CollectorThreads& threads_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  int started_ = 0;  ///< each when first needed
  support::FunctionRef<void()>* task_ = nullptr;
  int unclaimed_ = 0;
  int unfinished_ = 0;
  bool is_stopping_ = false;
};

/// Deals out the indexes below a limit, each to one worker.
class Dealer {
public:
  explicit Dealer(std::size_t limit) : limit_(limit) {}

  template <class Visit>
  void deal(Visit&& visit) {
    // Relaxed: the items were published when the task was.
    for (std::size_t i = 0; (i = next_.fetch_add(1, std::memory_order_relaxed)) < limit_;) visit(i);
  }

private:
  const std::size_t limit_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace gc
