#include "gc/control/workers.h"

#include "support/os_cpu.h"

namespace gc {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::run(int count, support::FunctionRef<void()> task) {
  if (count <= 1) return task();
  std::unique_lock lock(mutex_);
  while (int(threads_.size()) < count - 1) threads_.emplace_back([this] { serve(); });
  task_ = &task;
  unclaimed_ = unfinished_ = count - 1;
  lock.unlock();
  posted_.notify_all();
  task();
  lock.lock();
  finished_.wait(lock, [&] { return unfinished_ == 0; });
}

void Workers::serve() {
  pthread_setname_np(pthread_self(), "gc worker");
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [&] { return unclaimed_ > 0 || is_stopping_; });
    if (is_stopping_) return;
    --unclaimed_;
    const support::FunctionRef<void()> task = *task_;
    lock.unlock();
    task();
    lock.lock();
    if (--unfinished_ == 0) finished_.notify_one();
  }
}

support::Seconds Workers::cpu_time() {
  const std::lock_guard lock(mutex_);
  support::Seconds total{};
  for (std::thread& thread : threads_) total += support::thread_cpu_time(thread.native_handle());
  return total;
}

}  // namespace gc
