#include "tests/gc/mock_vm.h"

#include <algorithm>
#include <thread>

#include "support/fatal.h"
#include "tests/gc/concurrent_parts.h"
#include "tests/gc/objects.h"

namespace gc::test {
namespace {

void set_flags(MockVm::Flags flags) {
  for (const auto& [name, value] : flags) {
    if (const auto problem = support::find_flag(name)->parse(value)) support::fatal("{}: {}", name, *problem);
  }
}

}  // namespace

MockVm::MockVm(Flags flags, Flags more_flags) {
  set_flags({{"MaxHeapSize", "64m"}, {"VerifyHeap", "true"}, {"GCPolicy", "zgc"}, {"ZCollectionIntervalOnly", "true"}});
  set_flags(flags);
  set_flags(more_flags);
  heap_.emplace(*this);
  roots_.emplace(*heap_, "mock roots", Strength::strong);
}

MockVm::~MockVm() {
  heap_->shut_down();  // first, since it reads the roots of the ReferenceLayout
  roots_.reset();
  heap_.reset();
}

std::chrono::nanoseconds MockVm::pause(support::FunctionRef<void()> work) {
  const auto start = std::chrono::steady_clock::now();
  Lock lock(mutex_);
  is_poll_armed_ = is_pausing_ = true;
  changed_.wait(
      lock, [&] { return std::none_of(threads_.begin(), threads_.end(), [](Thread* t) { return t->is_running_; }); });
  const auto reaching = std::chrono::steady_clock::now() - start;
  work();
  is_poll_armed_ = is_pausing_ = false;
  changed_.notify_all();
  return reaching;
}

void MockVm::handshake(support::FunctionRef<void(Mutator&)> work) {
  Lock lock(mutex_);
  handshake_work_ = &work;
  for (Thread* thread : threads_) thread->owes_handshake_ = true;
  is_poll_armed_ = true;
  while (std::any_of(threads_.begin(), threads_.end(), [](Thread* t) { return t->owes_handshake_; })) {
    const auto stopped =
        std::find_if(threads_.begin(), threads_.end(), [](Thread* t) { return t->owes_handshake_ && !t->is_running_; });
    if (stopped == threads_.end()) {
      changed_.wait(lock);
    } else {
      run_handshake(lock, **stopped);
    }
  }
  is_poll_armed_ = false;
}

void MockVm::run_handshake(Lock& lock, Thread& thread) {
  thread.is_held_ = true;
  lock.unlock();
  heap_->catch_up(thread);
  (*handshake_work_)(thread);
  lock.lock();
  thread.is_held_ = thread.owes_handshake_ = false;
  changed_.notify_all();
}

void MockVm::for_each_mutator(support::FunctionRef<void(Mutator&)> visit) {
  for (Thread* thread : threads_) visit(*thread);
}

void MockVm::visit_stack(Mutator& mutator, support::FunctionRef<void(Address&)> visit) {
  for (Address& address : static_cast<Thread&>(mutator).stack_) {
    if (address != Address::null) visit(address);
  }
}

void MockVm::block(Mutator& mutator, support::FunctionRef<void()> wait) {
  stop_running(static_cast<Thread&>(mutator));
  wait();
  start_running(static_cast<Thread&>(mutator));
}

void MockVm::stop_running(Thread& thread) {
  Lock lock(mutex_);
  if (thread.owes_handshake_) run_handshake(lock, thread);
  thread.is_running_ = false;
  changed_.notify_all();
}

void MockVm::start_running(Thread& thread) {
  Lock lock(mutex_);
  changed_.wait(lock, [&] { return !is_pausing_ && !thread.is_held_; });
  thread.is_running_ = true;
  lock.unlock();
  heap_->catch_up(thread);
}

Thread::Thread(MockVm& owner) : vm(owner) {
  MockVm::Lock lock(vm.mutex_);
  vm.changed_.wait(lock, [&] { return !vm.is_pausing_; });
  vm.heap().attach(*this);
  vm.threads_.push_back(this);
}

Thread::~Thread() {
  const MockVm::Lock lock(vm.mutex_);
  vm.heap().detach(*this);
  vm.threads_.remove(this);
  vm.changed_.notify_all();
}

void Thread::poll() {
  if (vm.is_poll_armed_.load(std::memory_order_relaxed)) blocked([] {});
}

bool Thread::is_awaited() {
  const MockVm::Lock lock(vm.mutex_);
  return owes_handshake_ || vm.is_pausing_;
}

void Thread::in_threads(int count, const std::function<void(Thread&, int)>& body) {
  blocked([&] {
    std::vector<std::jthread> threads;
    for (int i = 0; i < count; ++i) {
      threads.emplace_back([&, i] {
        Thread thread(vm);
        body(thread, i);
      });
    }
  });
}

Address Thread::allocate(const Shape& shape, std::uint32_t length) {
  poll();
  const Address object = vm.heap().allocate(*this, shape.is_array() ? shape.array_size(length) : shape.fixed_size);
  if (object == Address::null) return object;
  field_at<std::uint32_t>(object, 0) = std::uint32_t(reinterpret_cast<std::uintptr_t>(&shape));
  if (shape.is_array()) field_at<std::uint32_t>(object, kArrayLengthOffset) = length;
  if (shape.has_tagged_slots()) Heap::tag_weak_slots(*this, object);
  return object;
}

void Thread::run_collection(director::Collection kind, bool promote_all) {
  const director::HeapConfig heap = Settings::from_flags().heap;
  const Order order{.kind = kind,
                    .cause = "Test",
                    .workers = {.young = heap.young_workers, .old = heap.old_workers},
                    .promote_all = promote_all,
                    .move_all = true};
  blocked([&] { PartsForTests(vm.heap()).coordinator.collect(order); });
}

}  // namespace gc::test
