/// The threads that share a phase's work. The coordinator is the first of them, so one worker costs no hand-over.
///
/// Threads: only the coordinator calls run().
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "support/function_ref.h"
#include "support/units.h"

namespace gc {

class Workers {
public:
  ~Workers();

  /// Runs `task` on `count` threads at once, and returns when all have finished.
  void run(int count, support::FunctionRef<void()> task);

  /// Of all workers but the coordinator.
  support::Seconds cpu_time();

private:
  void serve();

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  std::vector<std::thread> threads_;  ///< started when first needed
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
