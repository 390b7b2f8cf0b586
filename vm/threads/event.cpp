#include "vm/threads/event.h"

#include <algorithm>
#include <utility>

namespace vm {

using Clock = std::chrono::steady_clock;

/// Half of what the clock can count. A longer wait is still a timed one, to Thread.getState().
constexpr std::chrono::nanoseconds kLongestWait = std::chrono::nanoseconds::max() / 2;

Deadline deadline_after(std::chrono::nanoseconds wait) { return Clock::now() + std::min(wait, kLongestWait); }

bool has_passed(Deadline deadline) { return deadline && Clock::now() >= *deadline; }

void Event::signal() {
  {
    const std::lock_guard lock(mutex_);
    signalled_ = true;
  }
  changed_.notify_one();
}

bool Event::try_take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(signalled_, false);
}

void Event::take(Deadline deadline) {
  std::unique_lock lock(mutex_);
  const auto is_signalled = [this] { return signalled_; };
  if (deadline) {
    changed_.wait_until(lock, *deadline, is_signalled);
  } else {
    changed_.wait(lock, is_signalled);
  }
  signalled_ = false;
}

}  // namespace vm
