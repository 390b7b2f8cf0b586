/// The least VM that the collector needs: threads with a stack of handles, pauses and handshakes.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <initializer_list>
#include <list>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "gc/director/decision.h"
#include "gc/heap.h"
#include "gc/root_set.h"
#include "support/flag.h"

namespace gc::test {

class Thread;

class MockVm final : public Binding {
public:
  using Flags = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  /// Later flags win. Unless they say otherwise the heap has 64 MiB, is verified, and collects only when it must.
  explicit MockVm(Flags flags = {}, Flags more_flags = {});
  ~MockVm() override;

  Heap& heap() { return *heap_; }
  RootSet& roots() { return *roots_; }

  std::chrono::nanoseconds pause(support::FunctionRef<void()> work) override;
  void handshake(support::FunctionRef<void(Mutator&)> work) override;
  void for_each_mutator(support::FunctionRef<void(Mutator&)> visit) override;
  void visit_stack(Mutator& mutator, support::FunctionRef<void(Address&)> visit) override;
  void block(Mutator& mutator, support::FunctionRef<void()> wait) override;
  void weak_roots_cleared() override { ++weak_root_purges; }
  std::string name_of(const Mutator&) override { return "mock thread"; }
  std::string name_of(const Shape&) override { return "mock object"; }

  std::atomic<int> weak_root_purges = 0;

private:
  friend class Thread;
  using Lock = std::unique_lock<std::mutex>;

  void stop_running(Thread& thread);
  void start_running(Thread& thread);
  void run_handshake(Lock& lock, Thread& thread);

  support::FreshFlags fresh_flags_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Thread*> threads_;
  bool is_pausing_ = false;
  support::FunctionRef<void(Mutator&)>* handshake_work_ = nullptr;
  std::atomic<bool> is_poll_armed_ = false;
  std::optional<Heap> heap_;
  std::optional<RootSet> roots_;
};

/// A mutator, attached and running for as long as it exists.
class Thread : public Mutator {
public:
  explicit Thread(MockVm& owner);
  ~Thread();

  /// A new root on this thread's stack, for as long as the thread lasts.
  Address& hold(Address object = Address::null) { return stack_.emplace_back(object); }
  void poll();
  /// Whether a pause or a handshake is waiting for this thread to poll.
  bool is_awaited();
  /// Runs `work` as native code would.
  void blocked(support::FunctionRef<void()> work) { vm.block(*this, work); }
  /// Runs `body` on that many new threads, and waits for them.
  void in_threads(int count, const std::function<void(Thread&, int)>& body);

  /// Null if the heap is exhausted.
  Address allocate(const Shape& shape, std::uint32_t length = 0);
  void collect() { vm.heap().collect(*this); }
  /// Runs one collection on this thread, moving every page that it judges. The coordinator must be idle.
  /// Filling the heap instead gives no exact count: a stalled thread resumes in mid-cycle, and may stall again.
  void run_collection(director::Collection kind, bool promote_all = false);

  MockVm& vm;

private:
  friend class MockVm;

  std::deque<Address> stack_;
  bool is_running_ = true;
  bool is_held_ = false;
  bool owes_handshake_ = false;
};

}  // namespace gc::test
