#include "vm/threads/thread.h"

#include <pthread.h>
#include <unistd.h>

#include <mutex>
#include <utility>
#include <vector>

#include "support/fatal.h"
#include "vm/threads/monitors.h"
#include "vm/threads/safepoints.h"

namespace vm {
namespace {

thread_local Thread* current_thread = nullptr;

std::mutex pool_mutex;
auto& pool = *new std::vector<Thread*>;  // never destroyed, since threads may end while the process exits

std::uintptr_t lowest_stack_address() {
  pthread_attr_t attributes;
  support::check(pthread_getattr_np(pthread_self(), &attributes) == 0, "the thread's stack has known bounds");
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

}  // namespace

Thread* Thread::current() { return current_thread ? current_thread->active.load() : nullptr; }

std::uint32_t Thread::new_lock_token() {
  static std::atomic<std::uint32_t> made = 0;
  const std::uint32_t number = ++made;
  if (number >= 1U << (32 - kLockOwnerShift)) support::fatal("there are more than {} threads", number - 1);
  return number << kLockOwnerShift | kThin;
}

Thread& Thread::reserve(std::string name) {
  const std::lock_guard lock(pool_mutex);
  if (pool.empty()) {
    pool.push_back(new Thread);
    pool.back()->lock_token = new_lock_token();
  }
  Thread& thread = *pool.back();
  pool.pop_back();
  thread.name = std::move(name);
  thread.permit.try_take();
  thread.os_id = 0;
  thread.blocked = thread.waited = {};
  return thread;
}

void Thread::recycle() {
  const std::lock_guard lock(pool_mutex);
  pool.push_back(this);
}

Thread& Thread::attach(std::string name) {
  Thread& thread = reserve(std::move(name));
  thread.attach_here();
  return thread;
}

void Thread::attach_here() {
  current_thread = this;
  os_id = gettid();
  stack_limit = lowest_stack_address() + kStackReserve;
  enlist(*this);
  resume();
}

void Thread::detach() {
  for (const auto field : kRootFields) this->*field = nullptr;
  handles.clear();
  if (std::exchange(has_native_locks, false)) orphan_locks({lock_token});
  stop();
  delist(*this);
  current_thread = nullptr;
  recycle();
}

}  // namespace vm
