/// Slows allocation to the pace that the policy asks for, so that the collector can keep up before the heap is full.
///
/// All threads share one clock: the moment by which what they have taken so far will have been paid for. Each also has
/// its own, which runs at an even share of the pace. A thread waits only while both are ahead, so one that takes less
/// than its share never waits for those that take more. Threads: any.
#pragma once

#include <condition_variable>
#include <mutex>

#include "gc/parts/delays.h"

namespace gc::concurrent {

struct PacedState : MutatorState {
  /// What the mutator has taken under a pace since it last waited.
  std::size_t unpaid = 0;
  support::Seconds due{};
  /// The last in which it was counted.
  std::uint64_t spell = 0;
};

class Pacer {
public:
  explicit Pacer(Delays& delays) : delays_(delays) {}

  /// With no pace, everyone goes on at once.
  void set_pace(std::optional<support::Bytes> per_second);

  /// Before the mutator takes `size` bytes. A safepoint.
  void charge(Mutator& mutator, std::size_t size) {
    // Relaxed: a stale pace holds for one more buffer at most.
    if (const double pace = pace_.load(std::memory_order_relaxed); pace > 0) charge_at(pace, mutator, size);
  }

  /// Since the start, with at least one thread waiting.
  support::Seconds time() const;

private:
  void charge_at(double pace, Mutator& mutator, std::size_t size);
  void wait_until(support::Seconds due);

  Delays& delays_;
  /// In bytes a second, or zero. Written with the lock.
  std::atomic<double> pace_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable lapsed_;
  support::Seconds due_{};
  /// A spell lasts for as long as there is a pace.
  std::uint64_t spell_ = 1;
  int takers_in_spell_ = 0;
  int waiting_ = 0;
  support::Seconds waiting_since_{};
  support::Seconds earlier_time_{};
};

}  // namespace gc::concurrent
