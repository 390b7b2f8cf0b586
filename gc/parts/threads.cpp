#include "gc/parts/threads.h"

#include "support/crash_stack.h"
#include "support/os_cpu.h"

namespace gc {

void CollectorThreads::start(const char* name, std::function<void()> body) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_.emplace_back();
  entry.thread = std::thread([this, &entry, name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    support::reserve_stack_for_crash_report();  // a collector that marks by recursion will need it
    body();
    const std::lock_guard ending(mutex_);
    time_of_ended_ += support::thread_cpu_time();
    entry.has_ended = true;
  });
  entry.handle = entry.thread.native_handle();
}

void CollectorThreads::join() {
  std::unique_lock lock(mutex_);
  for (Entry& entry : entries_) {
    lock.unlock();
    if (entry.thread.joinable()) entry.thread.join();
    lock.lock();
  }
}

support::Seconds CollectorThreads::cpu_time() {
  const std::lock_guard lock(mutex_);
  support::Seconds total = time_of_ended_;
  for (const Entry& entry : entries_)
    if (!entry.has_ended) total += support::thread_cpu_time(entry.handle);
  return total;
}

}  // namespace gc
