#include "gc/parts/worker_pool.h"

namespace gc {

void WorkerPool::stop() {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  posted_.notify_all();
}

void WorkerPool::run(int count, support::FunctionRef<void()> task) {
  if (count <= 1) return task();
  std::unique_lock lock(mutex_);
  for (; started_ < count - 1; ++started_) threads_.start("gc worker", [this] { serve(); });
  task_ = &task;
  unclaimed_ = unfinished_ = count - 1;
  lock.unlock();
  posted_.notify_all();
  task();
  lock.lock();
  finished_.wait(lock, [&] { return unfinished_ == 0; });
}

void WorkerPool::serve() {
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

}  // namespace gc
