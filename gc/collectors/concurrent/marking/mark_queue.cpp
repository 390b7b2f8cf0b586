#include "gc/collectors/concurrent/marking/mark_queue.h"

#include <utility>

namespace gc::concurrent {

void MarkQueue::publish(MarkStack& stack) {
  if (stack.empty()) return;
  const std::lock_guard lock(mutex_);
  stacks_.push_back(std::exchange(stack, {}));
  changed_.notify_one();
}

bool MarkQueue::is_empty() const {
  const std::lock_guard lock(mutex_);
  return stacks_.empty();
}

void MarkQueue::join() {
  const std::lock_guard lock(mutex_);
  ++busy_;
}

bool MarkQueue::take(MarkStack& stack) {
  std::unique_lock lock(mutex_);
  --busy_;
  hungry_.fetch_add(1, std::memory_order_relaxed);
  changed_.wait(lock, [&] { return !stacks_.empty() || busy_ == 0; });
  hungry_.fetch_sub(1, std::memory_order_relaxed);
  if (stacks_.empty()) {
    changed_.notify_all();
    return false;
  }
  ++busy_;
  stack = std::move(stacks_.back());
  stacks_.pop_back();
  return true;
}

void MarkQueue::leave(MarkStack& stack) {
  publish(stack);
  const std::lock_guard lock(mutex_);
  --busy_;
  changed_.notify_all();
}

}  // namespace gc::concurrent
