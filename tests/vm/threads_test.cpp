/// Safepoints, handles and monitors, on the real heap but with no class library.
#include <catch2/catch.hpp>
#include <thread>

#include "gc/root_set.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "vm/classes/class.h"
#include "vm/gc_binding.h"
#include "vm/objects/allocation.h"
#include "vm/threads/monitors.h"
#include "vm/threads/safepoints.h"
#include "vm/vm.h"

namespace vm {
namespace {

constexpr std::uint32_t kValueOffset = 8;

/// The calling thread, attached for a scope.
struct Attached {
  Attached() : thread((start_heap(), Thread::attach("test"))) {}
  ~Attached() { thread.detach(); }

  static void start_heap() {
    [[maybe_unused]] static const gc::Heap* once = the_heap = [] {
      support::check(!support::find_flag("StressGC")->parse("true"), "every page moves in every cycle");
      std::atexit([] { delete the_heap; });  // its threads must end before the statics that they use
      return new gc::Heap(gc_binding());
    }();
  }

  Thread& thread;
};

Handle new_cell(Thread& thread, std::int64_t value = 0) {
  static Class& cell = []() -> Class& {
    Class& klass = *Class::allocate(0, true).release();
    klass.name = "Cell";
    klass.fixed_size = 16;
    return klass;
  }();
  const Handle object = new_instance(thread, cell);
  object->at<std::int64_t>(kValueOffset) = value;
  return object;
}

/// Runs `body` on several attached threads, and `meanwhile` on the stopped caller.
void in_threads(
    Thread& caller, int count, const std::function<void(Thread&)>& body,
    const std::function<void()>& meanwhile = [] {}) {
  const Stopped stopped(caller);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back([&] { body(Attached().thread); });
  meanwhile();
}

TEST_CASE("handles keep their objects through collections, beyond one chunk") {
  const Attached self;
  std::vector<Handle> cells;
  cells.reserve(1000);
  for (int index = 0; index < 1000; ++index) cells.push_back(new_cell(self.thread, index));
  const Object* before = *cells.front();
  while (*cells.front() == before) self.thread.poll();
  heap().collect(self.thread);

  for (int index = 0; index < 1000; ++index) REQUIRE(cells[index]->at<std::int64_t>(kValueOffset) == index);
}

TEST_CASE("a scope gives its handles back") {
  const Attached self;
  const Handle kept = new_cell(self.thread);
  {
    const HandleScope scope(self.thread);
    for (int index = 0; index < 500; ++index) new_cell(self.thread);
  }
  int roots = 0;
  self.thread.handles.for_each([&](Object*& root) { roots += root == *kept ? 1 : 1000; });
  CHECK(roots == 1);
}

TEST_CASE("no thread runs during a pause, and a handshake reaches each one once") {
  const Attached self;
  constexpr int kThreads = 4;
  std::atomic<int> attached = 0;
  std::atomic<int> working = 0;
  std::atomic<bool> done = false;
  int most_working_in_pause = 0;
  std::atomic<int> handshakes = 0;

  const auto work = [&](Thread& thread) {
    ++attached;
    for (int turn = 0; !done; ++turn) {
      ++working;
      std::this_thread::yield();
      --working;
      if (turn % 2 == 0) {
        thread.poll();
      } else {
        const Stopped stopped(thread);
      }
    }
  };
  in_threads(self.thread, kThreads, work, [&] {
    while (attached < kThreads) std::this_thread::yield();
    for (int round = 0; round < 100; ++round) {
      pause_all([&] { most_working_in_pause = std::max<int>(most_working_in_pause, working); });
      handshake_all([&](Thread&) { ++handshakes; });
    }
    done = true;
  });
  CHECK(most_working_in_pause == 0);
  CHECK(handshakes == 100 * (kThreads + 1));
}

TEST_CASE("a lock counts its entries, thin or inflated") {
  const Attached self;
  const int depth = GENERATE(1, 2, 128, 129, 1000);
  const Handle object = new_cell(self.thread);
  for (int entry = 0; entry < depth; ++entry) monitor_enter(self.thread, object);
  CHECK((object->lock_word & kLockStateMask) == (depth <= 128 ? kThin : kInflated));

  int exits = 0;
  while (try_monitor_exit(self.thread, *object)) ++exits;
  CHECK(exits == depth);
  CHECK_FALSE(holds_lock(self.thread, *object));
}

TEST_CASE("an identity hash outlasts locking and moving") {
  const Attached self;
  const bool hash_first = GENERATE(true, false);
  const Handle object = new_cell(self.thread);
  if (!hash_first) monitor_enter(self.thread, object);
  const std::int32_t hash = identity_hash(self.thread, *object);
  if (hash_first) monitor_enter(self.thread, object);
  heap().collect(self.thread);

  CHECK(hash > 0);
  CHECK(identity_hash(self.thread, *object) == hash);
  CHECK(try_monitor_exit(self.thread, *object));
  CHECK(identity_hash(self.thread, *object) == hash);
}

TEST_CASE("a thread's first hashed lock is thin, and a second has a monitor only while it is held") {
  const Attached self;
  const Handle first = new_cell(self.thread);
  const Handle second = new_cell(self.thread);
  identity_hash(self.thread, *first);
  identity_hash(self.thread, *second);
  const std::uint32_t first_word = first->lock_word;
  const std::uint32_t second_word = second->lock_word;
  {
    const Synchronized outer(self.thread, first);
    const Synchronized nested(self.thread, first);
    const Synchronized inner(self.thread, second);
    CHECK(lock_state(first->lock_word) == kThin);
    CHECK(lock_state(second->lock_word) == kInflated);
  }
  CHECK(first->lock_word == first_word);
  CHECK(second->lock_word == second_word);
}

TEST_CASE("threads that pass monitors from object to object keep each one's lock and hash") {
  const Attached self;
  constexpr int kThreads = 4;
  constexpr int kTurns = 100'000;
  const std::array cells{new_cell(self.thread), new_cell(self.thread), new_cell(self.thread)};
  gc::RootSet roots(heap(), "test", gc::Strength::strong);
  std::vector<std::pair<gc::Slot*, std::int32_t>> shared;
  shared.reserve(cells.size());
  for (const Handle cell : cells)
    shared.emplace_back(roots.add(self.thread, address_of(*cell)), identity_hash(self.thread, *cell));

  std::atomic<int> mistakes = 0;
  in_threads(self.thread, kThreads, [&](Thread& thread) {
    for (int turn = 0; turn < kTurns; ++turn) {
      const HandleScope scope(thread);
      const auto [root, hash] = shared[turn % shared.size()];
      const Handle cell(thread, load(thread, *root));
      mistakes += holds_lock(thread, *cell) || identity_hash(thread, *cell) != hash;
      const Synchronized lock(thread, cell);
      ++cell->at<std::int64_t>(kValueOffset);
      thread.poll();
    }
  });
  std::int64_t total = 0;
  for (const Handle cell : cells) total += cell->at<std::int64_t>(kValueOffset);
  CHECK(total == kThreads * kTurns);
  CHECK(mistakes == 0);
}

TEST_CASE("a new thread does not inherit the lock that native code left to a dead one") {
  const Attached self;
  const Handle object = new_cell(self.thread);
  gc::RootSet roots(heap(), "test", gc::Strength::strong);
  gc::Slot* shared = roots.add(self.thread, address_of(*object));
  std::uint32_t dead_token = 0;
  in_threads(self.thread, 1, [&](Thread& thread) {
    monitor_enter_natively(thread, Handle(thread, load(thread, *shared)));
    dead_token = thread.lock_token;
  });
  in_threads(self.thread, 1, [&](Thread& thread) {
    CHECK(thread.lock_token == dead_token);
    CHECK_FALSE(try_monitor_enter(thread, load(thread, *shared)));
  });
}

TEST_CASE("a contended lock excludes while its object moves") {
  const Attached self;
  constexpr int kThreads = 4;
  constexpr int kTurns = 20'000;
  gc::RootSet roots(heap(), "test", gc::Strength::strong);
  gc::Slot* shared = roots.add(self.thread, address_of(*new_cell(self.thread)));

  in_threads(self.thread, kThreads, [&](Thread& thread) {
    const Handle counter(thread, load(thread, *shared));
    for (int turn = 0; turn < kTurns; ++turn) {
      const Synchronized lock(thread, counter);
      const std::int64_t value = counter->at<std::int64_t>(kValueOffset);
      if (turn % 5000 == 0) heap().collect(thread);
      counter->at<std::int64_t>(kValueOffset) = value + 1;
      thread.poll();
    }
  });
  CHECK(load(self.thread, *shared)->at<std::int64_t>(kValueOffset) == kThreads * kTurns);
}

}  // namespace
}  // namespace vm
