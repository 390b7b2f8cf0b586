/// Deadlines, and a permit to wait for.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace vm {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

/// The moment `wait` from now; at most 146 years, so that the clock cannot overflow.
Deadline deadline_after(std::chrono::nanoseconds wait);
bool has_passed(Deadline deadline);

/// A permit that one thread waits for and any thread may give. Permits do not add up.
class Event {
public:
  void signal();
  /// Takes the permit if it is there.
  bool try_take();
  /// Takes the permit, or gives up at the deadline. The caller must be stopped.
  void take(Deadline deadline);

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool signalled_ = false;
};

}  // namespace vm
