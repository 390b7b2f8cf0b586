/// The references that wait for the class library's Reference Handler thread, which unlinks and enqueues them.
///
/// Threads: the coordinator adds, and mutators take.
#pragma once

#include <condition_variable>
#include <mutex>

#include "gc/barriers/barriers.h"
#include "gc/collectors/concurrent/references/reference_tools.h"
#include "gc/object/root_table.h"

namespace gc::concurrent {

class PendingList {
public:
  explicit PendingList(RootTable& roots) : head_(roots.add_slot(roots.add_set("pending references", false), 0)) {}

  void add(ReferenceTools& tools, Chain notified) {
    if (notified.head == Address::null) return;
    const std::lock_guard lock(mutex_);
    tools.write(tools.link(notified.tail), tools.read(head_));
    tools.write(head_, notified.head);
    added_.notify_all();
  }

  bool is_empty() const { return is_null(head_); }

  void wait() {
    std::unique_lock lock(mutex_);
    added_.wait(lock, [&] { return !is_empty(); });
  }

  Address take(Mutator& mutator) {
    const std::lock_guard lock(mutex_);
    return exchange(mutator, head_, Address::null);
  }

private:
  std::mutex mutex_;
  std::condition_variable added_;
  Slot& head_;
};

}  // namespace gc::concurrent
