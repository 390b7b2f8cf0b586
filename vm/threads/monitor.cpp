#include "vm/threads/monitor.h"

#include <utility>

#include "vm/threads/java_thread.h"

namespace vm {
namespace {

/// About as long as it takes to put a thread to sleep and wake it.
constexpr int kSpins = 100;

}  // namespace

void Monitor::reset(std::uint32_t owner, std::uint32_t depth, std::uint32_t identity_hash) {
  owner_ = owner;
  depth_ = depth;
  hash = identity_hash;
}

// `owner_` and `queue_size_` are sequentially consistent. A contender joins the queue and then looks at the owner, the
// owner leaves and then looks at the queue, and one of the two must see the other.

bool Monitor::try_acquire(const Thread& thread) {
  std::uint32_t nobody = 0;
  return owner_ == nobody && owner_.compare_exchange_strong(nobody, thread.lock_token);
}

void Monitor::release() {
  owner_ = 0;
  if (queue_size_ == 0) return;
  const std::lock_guard lock(mutex_);
  if (!queue_.empty()) queue_.front()->wakeup.signal();
}

void Monitor::join_queue(Thread& thread) {
  queue_.push_back(&thread);
  queue_size_ = queue_.size();
}

void Monitor::acquire_from_queue(Thread& thread) {
  if (!try_acquire(thread)) {
    const StatusScope status(thread, ThreadStatus::blocked);
    const Stopped stopped(thread);
    while (!try_acquire(thread)) thread.wakeup.take(std::nullopt);
  }
  const std::lock_guard lock(mutex_);
  std::erase(queue_, &thread);
  queue_size_ = queue_.size();
}

bool Monitor::try_enter(Thread& thread) {
  if (!is_owned_by(thread)) return try_acquire(thread);
  ++depth_;
  return true;
}

void Monitor::enter(Thread& thread) {
  for (int spin = 0; spin < kSpins; ++spin) {
    if (try_enter(thread)) return;
    __builtin_ia32_pause();
  }
  {
    const std::lock_guard lock(mutex_);
    join_queue(thread);
  }
  acquire_from_queue(thread);
}

void Monitor::exit() {
  if (depth_ > 0) {
    --depth_;
  } else {
    release();
  }
}

bool Monitor::wait(Thread& thread, Deadline deadline) {
  const StatusScope status(thread, deadline ? ThreadStatus::waiting_timed : ThreadStatus::waiting);
  Waiter waiter{&thread};
  {
    const std::lock_guard lock(mutex_);
    waiters_.push_back(&waiter);
  }
  const std::uint32_t depth = std::exchange(depth_, 0);
  release();

  for (;;) {
    {
      const std::lock_guard lock(mutex_);
      if (waiter.notified) break;
      if (is_interrupted(thread) || has_passed(deadline)) {
        std::erase(waiters_, &waiter);
        join_queue(thread);
        break;
      }
    }
    const Stopped stopped(thread);
    thread.wakeup.take(deadline);
  }
  acquire_from_queue(thread);
  depth_ = depth;
  return waiter.notified;
}

void Monitor::notify(Thread& thread, bool all) {
  // A notified thread only changes queues. Waking it now would be of no use, since the caller holds the lock.
  const std::lock_guard lock(mutex_);
  const auto end = all || waiters_.empty() ? waiters_.end() : waiters_.begin() + 1;
  for (Waiter* waiter : std::span(waiters_.begin(), end)) {
    waiter->notified = true;
    join_queue(*waiter->thread);
    if (gc::Slot* root = waiter->thread->announced) set_status(thread, load(thread, *root), ThreadStatus::blocked);
  }
  waiters_.erase(waiters_.begin(), end);
}

}  // namespace vm
