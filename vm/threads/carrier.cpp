#include "vm/threads/carrier.h"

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

thread_local Carrier* current_carrier = nullptr;

std::mutex pool_mutex;
auto& pool = *new std::vector<Carrier*>;  // never destroyed, since threads may end while the process exits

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

Carrier& Carrier::reserve(std::string name) {
  const std::lock_guard lock(pool_mutex);
  if (pool.empty()) {
    pool.push_back(new Carrier);
    pool.back()->own.carrier = pool.back();
    pool.back()->own.lock_token = new_lock_token();
  }
  Carrier& carrier = *pool.back();
  pool.pop_back();
  carrier.name = std::move(name);
  carrier.permit.try_take();
  carrier.os_id = 0;
  carrier.blocked = carrier.waited = {};
  return carrier;
}

void Carrier::recycle() {
  const std::lock_guard lock(pool_mutex);
  pool.push_back(this);
}

Thread& Carrier::attach_here() {
  current_carrier = this;
  os_id = gettid();
  own.stack_limit = lowest_stack_address() + kStackReserve;
  enlist(*this);
  own.resume();
  return own;
}

Thread* Thread::current() { return current_carrier ? current_carrier->active.load() : nullptr; }

Thread& Thread::attach(std::string name) { return Carrier::reserve(std::move(name)).attach_here(); }

void Thread::detach() {
  for (const auto field : kRootFields) this->*field = nullptr;
  handles.clear();
  if (std::exchange(has_native_locks, false)) orphan_locks({lock_token});
  stop();
  delist(*carrier);
  current_carrier = nullptr;
  carrier->recycle();
}

}  // namespace vm
