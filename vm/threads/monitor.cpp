#include "vm/threads/monitor.h"

#include <utility>

#include "vm/threads/java_thread.h"
#include "vm/threads/waiting.h"

namespace vm {
namespace {

/// About as long as it takes to put a thread to sleep and wake it.
constexpr int kSpins = 100;

}  // namespace

void Monitor::reset(std::uint32_t owner, std::uint32_t depth, std::uint32_t identity_hash) {
  // Relaxed is enough: the table publishes these with the monitor's first use.
  owner_.store(owner, std::memory_order_relaxed);
  depth_ = depth;
  hash.store(identity_hash, std::memory_order_relaxed);
}

std::uint32_t Monitor::hand_to(std::uint32_t owner) {
  const std::uint32_t entries = depth_ + 1;
  if (owner == 0) depth_ = 0;
  owner_ = owner;
  return entries;
}

// `owner_` and `queue_size_` are sequentially consistent. A contender joins the queue and then looks at the owner, the
// owner leaves and then looks at the queue, and one of the two must see the other.

bool Monitor::try_acquire(const Thread& thread) {
  std::uint32_t nobody = 0;
  return owner_ == nobody && owner_.compare_exchange_strong(nobody, thread.lock_token);
}

Monitor::Sleeper::Sleeper(Thread& thread) : thread(thread) {
  if (can_unmount(thread)) unmounted.emplace(thread);
}

void Monitor::release(Thread& thread) {
  owner_ = 0;
  if (queue_size_ == 0) return;
  const std::lock_guard lock(mutex_);
  if (!queue_.empty()) queue_.front().thread.carrier->wakeup.signal();
  if (!unmounted_queue_.empty()) unmounted_queue_.front().unmounted->unblock(thread);
}

/// Under the mutex.
void Monitor::join_queue(Sleepers& from, Sleepers::iterator sleeper) {
  Sleepers& queue = queue_for(*sleeper);
  queue.splice(queue.end(), from, sleeper);
  ++queue_size_;
}

/// For a virtual thread that could not unmount after all. Under the mutex.
void Monitor::stay_mounted(Sleepers::iterator sleeper, bool is_queued) {
  sleeper->unmounted.reset();
  if (is_queued) queue_.splice(queue_.end(), unmounted_queue_, sleeper);
}

void Monitor::acquire_from_queue(Sleepers::iterator sleeper, Sleepers& done) {
  Thread& thread = sleeper->thread;
  while (!try_acquire(thread)) {
    if (!sleeper->unmounted) {
      const StatusScope status(thread, ThreadStatus::blocked);
      const Stopped stopped(thread);
      while (!try_acquire(thread)) thread.carrier->wakeup.take(std::nullopt);
      break;
    }
    if (sleeper->unmounted->block()) continue;
    const std::lock_guard lock(mutex_);
    stay_mounted(sleeper, true);
  }
  const std::lock_guard lock(mutex_);
  done.splice(done.end(), queue_for(*sleeper), sleeper);
  --queue_size_;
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
  Sleepers own;
  const auto sleeper = own.emplace(own.end(), thread);
  {
    const std::lock_guard lock(mutex_);
    join_queue(own, sleeper);
  }
  acquire_from_queue(sleeper, own);
}

void Monitor::exit(Thread& thread) {
  if (depth_ > 0) {
    --depth_;
  } else {
    release(thread);
  }
}

bool Monitor::wait(Thread& thread, Deadline deadline) {
  Sleepers own;
  const auto sleeper = own.emplace(own.end(), thread);
  // Before anyone can notify, and so show the thread as blocked.
  std::optional<StatusScope> status;
  const ThreadStatus waiting = deadline ? ThreadStatus::waiting_timed : ThreadStatus::waiting;
  if (!sleeper->unmounted) status.emplace(thread, waiting);
  {
    const std::lock_guard lock(mutex_);
    waiters_.splice(waiters_.end(), own);
  }
  const std::uint32_t depth = std::exchange(depth_, 0);
  release(thread);

  for (;;) {
    {
      const std::lock_guard lock(mutex_);
      if (sleeper->notified) break;
      if (is_interrupted(thread) || has_passed(deadline)) {
        join_queue(waiters_, sleeper);
        break;
      }
    }
    if (!sleeper->unmounted) {
      const Stopped stopped(thread);
      thread.carrier->wakeup.take(deadline);
    } else if (!sleeper->unmounted->wait(deadline)) {
      const std::lock_guard lock(mutex_);
      status.emplace(thread, waiting);
      stay_mounted(sleeper, sleeper->notified);
    }
  }
  acquire_from_queue(sleeper, own);
  depth_ = depth;
  return sleeper->notified;
}

void Monitor::notify(Thread& thread, bool all) {
  // A notified thread only changes queues. Waking it now would be of no use, since the caller holds the lock.
  const std::lock_guard lock(mutex_);
  while (!waiters_.empty()) {
    Sleeper& waiter = waiters_.front();
    waiter.notified = true;
    join_queue(waiters_, waiters_.begin());
    if (waiter.unmounted) {
      waiter.unmounted->notify(thread);
    } else if (gc::Slot* root = waiter.thread.carrier->announced) {
      set_status(thread, load(thread, *root), ThreadStatus::blocked);
    }
    if (!all) return;
  }
}

}  // namespace vm
