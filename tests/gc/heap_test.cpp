/// Allocation, moving, ageing and a full heap.
#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "tests/gc/concurrent_parts.h"
#include "tests/gc/objects.h"

namespace gc::test {
namespace {

constexpr std::uint32_t kMiB = 1 << 20;

bool is_old(MockVm& vm, Address object) { return PartsForTests(vm.heap()).pages.page_of(object).is_old(); }

/// After each collection garbage overwrites the freed pages, so that a lost object does not look intact.
void collect_minor(Thread& thread, int count) {
  for (int i = 0; i < count; ++i) {
    thread.run_collection(director::Collection::minor);
    for (int j = 0; j < 80; ++j) new_filled_bytes(thread, 100'000, 0xff);
  }
}

/// Whether a list holds the identities from `length` - 1 down to 0.
bool counts_down(Thread& thread, Address list, std::int64_t length) {
  for (; list != Address::null; list = get(thread, list, kLeft)) {
    if (id_of(list) != --length) return false;
  }
  return length == 0;
}

/// Fills the heap with arrays of one size, lets go of them, and says how many bytes fitted.
std::size_t exhaust(Thread& thread, std::uint32_t length) {
  Address& list = thread.hold();
  std::size_t total = 0;
  while (prepend_node(thread, list, 0) != Address::null) {
    const Address bytes = new_filled_bytes(thread, length, 7);
    if (bytes == Address::null) break;
    put(thread, list, kRight, bytes);
    total += size_of(bytes) + size_of(list);
  }
  list = Address::null;
  return total;
}

std::vector<std::string> errors_from(MockVm::Flags flags) {
  const support::FreshFlags fresh;
  for (const auto& [name, value] : flags) REQUIRE_FALSE(support::find_flag(name)->parse(value));
  support::Problems problems;
  support::run_flag_checks(problems);
  return problems.errors;
}

}  // namespace

TEST_CASE("reused memory is handed out zeroed") {
  const std::uint32_t length = GENERATE(8U, 5000U, 200'000U, 300'000U, 3 * kMiB + 100);
  MockVm vm({{"MaxHeapSize", "16m"}});
  Thread thread(vm);
  bool all_zero = true;
  for (std::size_t total = 0; total < std::size_t{40} * kMiB; total += length + 20'000) {
    all_zero &= is_filled_with(thread.allocate(shapes().bytes, length), 0);
    new_filled_bytes(thread, length + 20'000, 0xff);
  }
  CHECK(all_zero);
  CHECK(vm.heap().statistics().minor_collections > 0);
}

TEST_CASE("a large object costs its own size, and never moves") {
  MockVm vm({{"StressGC", "true"}});
  Thread thread(vm);
  const Address first_seen = new_filled_bytes(thread, 300'000, 3);
  const Address& large = thread.hold(first_seen);
  CHECK(vm.heap().usage().used == 74 * 4096);
  thread.collect();
  CHECK(large == first_seen);
  CHECK(is_old(vm, large));
  CHECK(is_filled_with(large, 3));
}

TEST_CASE("stacks, roots and fields follow a moved object") {
  MockVm vm;
  Thread thread(vm);
  Address& node = thread.hold(new_node(thread, 42));
  const Address first_seen = node;
  Slot* root = vm.roots().add(thread, node);
  const Address& mirror = thread.hold(thread.allocate(shapes().mirror));
  field_at<const Shape*>(mirror, kId) = &shapes().node;
  Heap::tag_weak_slots(thread, mirror);
  put(thread, mirror, kExtra, node);
  for (int i = 0; i < 40; ++i) thread.allocate(shapes().bytes, 100'000);
  thread.hold(thread.allocate(shapes().bytes, 100'000));  // a second sparse page, or moving would gain nothing

  thread.collect();
  CHECK(node != first_seen);
  CHECK(id_of(node) == 42);
  CHECK(load(thread, *root) == node);
  CHECK(get(thread, mirror, kExtra) == node);
  CHECK(vm.heap().usage().used == kPageSize);
}

TEST_CASE("an object is promoted at the tenuring threshold") {
  MockVm vm({{"MaxHeapSize", "16m"}, {"ZTenuringThreshold", "2"}});
  Thread thread(vm);
  const Address& node = thread.hold(new_node(thread, 1));
  collect_minor(thread, 2);
  CHECK_FALSE(is_old(vm, node));
  collect_minor(thread, 1);
  CHECK(is_old(vm, node));
  CHECK(vm.heap().statistics().minor_collections == 3);
}

TEST_CASE("an old object keeps a young one through every minor collection") {
  const std::uint32_t length = GENERATE(10U, 600'000U);
  MockVm vm({{"MaxHeapSize", "24m"}, {"ZTenuringThreshold", "3"}});
  Thread thread(vm);
  const Address& array = thread.hold(thread.allocate(shapes().array, length));
  thread.collect();
  REQUIRE(is_old(vm, array));
  for (std::int64_t round = 0; round < 2; ++round) {
    const Address young = new_node(thread, round);
    store(thread, element(array, length - 1), young);
    collect_minor(thread, 5);
    CHECK(id_of(load(thread, element(array, length - 1))) == round);
  }
}

TEST_CASE("a long list and a wide array survive, whatever the number of workers") {
  MockVm vm({{"ConcGCThreads", GENERATE("1", "3")}});
  Thread thread(vm);
  constexpr int kCount = 150'000;
  Address& list = thread.hold();
  const Address& array = thread.hold(thread.allocate(shapes().array, kCount));
  for (int i = 0; i < kCount; ++i) {
    prepend_node(thread, list, i);
    const Address node = new_node(thread, i);
    store(thread, element(array, i), node);
    thread.allocate(shapes().bytes, 200);
  }
  thread.collect();
  CHECK(counts_down(thread, list, kCount));
  int intact = 0;
  for (int i = 0; i < kCount; ++i) intact += id_of(load(thread, element(array, i))) == i;
  CHECK(intact == kCount);
}

TEST_CASE("overlapping array copies go the right way") {
  MockVm vm;
  Thread thread(vm);
  const Address& array = thread.hold(thread.allocate(shapes().array, 4));
  for (int i = 0; i < 4; ++i) {
    const Address node = new_node(thread, i);
    store(thread, element(array, i), node);
  }
  thread.collect();
  const auto ids = [&] {
    std::vector<std::int64_t> found(4);
    for (int i = 0; i < 4; ++i) found[i] = id_of(load(thread, element(array, i)));
    return found;
  };
  copy_slots(thread, &element(array, 0), &element(array, 1), 3);
  CHECK(ids() == std::vector<std::int64_t>{0, 0, 1, 2});
  copy_slots(thread, &element(array, 1), &element(array, 0), 3);
  CHECK(ids() == std::vector<std::int64_t>{0, 1, 2, 2});
}

TEST_CASE("the heap is nearly full before allocation fails, and all of it comes back") {
  const std::uint32_t length = GENERATE(1000U, 30'000U, 800'000U);
  MockVm vm({{"MaxHeapSize", "32m"}});
  Thread thread(vm);
  for (int round = 0; round < 2; ++round) CHECK(exhaust(thread, length) > 26 * kMiB);
  thread.collect();
  CHECK(vm.heap().usage().used == 0);
}

TEST_CASE("threads that exhaust the heap together all recover") {
  MockVm vm({{"MaxHeapSize", "32m"}, {"ConcGCThreads", "2"}});
  Thread thread(vm);
  Address& list = thread.hold();
  for (int i = 0; i < 1000; ++i) prepend_node(thread, list, i);
  thread.in_threads(4, [](Thread& self, int index) { exhaust(self, 500U << (3 * index)); });
  CHECK(exhaust(thread, 2000) > 24 * kMiB);
  CHECK(counts_down(thread, list, 1000));
}

TEST_CASE("a heap that is 94% live and evenly fragmented gives no false failure", "[long]") {
  MockVm vm;
  Thread thread(vm);
  constexpr std::uint32_t kLength = 2000;
  constexpr std::uint32_t kCount = 64 * kMiB / 100 * 94 / (kLength + 24);
  const Address& array = thread.hold(thread.allocate(shapes().array, kCount));
  std::mt19937 random(1);
  int failures = 0;
  for (std::uint32_t step = 0; step < kCount * 3 / 2; ++step) {
    const std::uint32_t index = step < kCount ? step : random() % kCount;
    const Address bytes = new_filled_bytes(thread, kLength, std::uint8_t(index));
    failures += bytes == Address::null;
    store(thread, element(array, index), bytes);
  }
  REQUIRE(failures == 0);

  for (std::uint32_t i = 0; i < kCount; i += 2) store(thread, element(array, i), Address::null);
  CHECK(thread.allocate(shapes().bytes, 28 * kMiB) != Address::null);
  for (std::uint32_t i = 1; i < kCount; i += 2)
    failures += !is_filled_with(load(thread, element(array, i)), std::uint8_t(i));
  CHECK(failures == 0);
}

TEST_CASE("a heap without a free page is compacted in place") {
  MockVm vm({{"MaxHeapSize", "16m"}, {"ConcGCThreads", GENERATE("1", "4")}});
  Thread thread(vm);
  Address& list = thread.hold();
  std::int64_t length = 0;
  for (; prepend_node(thread, list, length) != Address::null; ++length) {
    if (const Address bytes = new_filled_bytes(thread, 1000, 7); bytes != Address::null)
      put(thread, list, kRight, bytes);
  }
  REQUIRE(vm.heap().usage().used == 16 * kMiB);

  for (Address node = list; node != Address::null; node = get(thread, node, kLeft)) {
    if (id_of(node) % 2 == 0) put(thread, node, kRight, Address::null);
  }
  thread.collect();
  CHECK(vm.heap().usage().used == 10 * kMiB);
  CHECK(counts_down(thread, list, length));
  int damaged = 0;
  for (Address node = list; node != Address::null; node = get(thread, node, kLeft)) {
    const Address bytes = get(thread, node, kRight);
    damaged += bytes != Address::null && !is_filled_with(bytes, 7);
  }
  CHECK(damaged == 0);
}

TEST_CASE("a stream of small allocations does not make a large one fail") {
  MockVm vm({{"MaxHeapSize", "32m"}});
  Thread thread(vm);
  std::atomic<bool> is_done = false;
  std::atomic<int> failures = 0;
  thread.in_threads(3, [&](Thread& self, int index) {
    while (index > 0 && !is_done) failures += self.allocate(shapes().bytes, 10'000) == Address::null;
    for (int i = 0; index == 0 && i < 10; ++i) failures += self.allocate(shapes().bytes, 22 * kMiB) == Address::null;
    is_done = true;
  });
  CHECK(failures == 0);
}

TEST_CASE("hundreds of threads share a small heap") {
  MockVm vm({{"MaxHeapSize", "16m"}});
  Thread thread(vm);
  std::atomic<int> intact = 0;
  thread.in_threads(300, [&](Thread& self, int) {
    Address& list = self.hold();
    for (int i = 0; i < 100; ++i) {
      prepend_node(self, list, i);
      self.allocate(shapes().bytes, 2000);
      if (i % 25 == 0) self.blocked([] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); });
    }
    intact += counts_down(self, list, 100);
  });
  CHECK(intact == 300);
}

TEST_CASE("nothing moves during a critical section, and sections do not starve the collector") {
  MockVm vm({{"StressGC", "true"}});
  Thread thread(vm);
  std::atomic<int> moves = 0;
  thread.in_threads(3, [&](Thread& self, int) {
    const Address& node = self.hold(new_node(self, 0));
    while (vm.heap().statistics().major_collections < 10) {
      vm.heap().enter_critical(self);
      const Address pinned = node;
      self.blocked([] { std::this_thread::sleep_for(std::chrono::microseconds(300)); });
      vm.heap().enter_critical(self);
      moves += node != pinned;
      vm.heap().leave_critical(self);
      vm.heap().leave_critical(self);
    }
  });
  CHECK(moves == 0);
}

TEST_CASE("the director starts a collection, with no thread stalled, once its rule fires") {
  MockVm vm({{"ZCollectionIntervalOnly", "false"}});
  Thread thread(vm);
  // Past the tenth of the heap at which ZGC warms up, and far from full.
  for (int i = 0; i < 100; ++i) thread.allocate(shapes().bytes, 100'000);
  while (vm.heap().statistics().major_collections == 0) thread.blocked([] { std::this_thread::yield(); });
  CHECK(vm.heap().journal().totals(Journal::kMajorCollection).latest.cause == "Warmup");
}

TEST_CASE("allocation goes on while a policy is deciding") {
  MockVm vm;
  Thread thread(vm);
  int allocated = 0;
  // This runs under the lock that a policy runs under.
  PartsForTests(vm.heap()).director.cycle_started({}, [&] {
    thread.in_threads(1, [&](Thread& self, int) {
      for (int i = 0; i < 100; ++i) allocated += self.allocate(shapes().bytes, 4000U << (i % 8)) != Address::null;
      CHECK(vm.heap().statistics().peak_used > 8 * kMiB);
    });
  });
  CHECK(allocated == 100);
}

TEST_CASE("a stall counts as a delay") {
  MockVm vm({{"MaxHeapSize", "16m"}});
  Thread thread(vm);
  while (vm.heap().statistics().stalls == 0) thread.allocate(shapes().bytes, 100'000);
  CHECK(vm.heap().statistics().longest_delay >= vm.heap().statistics().stall_time);
  CHECK(vm.heap().statistics().stall_time > support::Seconds{});
}

TEST_CASE("a pace holds back a thread in proportion to what it takes") {
  MockVm vm;
  Thread thread(vm);
  // Not the heap's own, which every tick of the director would reset.
  Delays delays(vm, PartsForTests(vm.heap()).director);
  Pacer pacer(delays);
  const auto waits_after = [&](int count, std::size_t size) {
    const std::uint64_t before = delays.totals().stalls;
    for (int i = 0; i < count; ++i) pacer.charge(thread, size);
    return delays.totals().stalls - before;
  };
  CHECK(waits_after(100, kMiB) == 0);

  pacer.set_pace(support::Bytes{kMiB});
  CHECK(waits_after(31, 2048) == 0);
  CHECK(waits_after(3, 64 << 10) == 3);
  CHECK(pacer.time() > support::Seconds{});
  CHECK(delays.totals().longest >= pacer.time() / 3);

  vm.heap().enter_critical(thread);
  CHECK(waits_after(3, kMiB) == 0);
  vm.heap().leave_critical(thread);
  pacer.set_pace({});
  CHECK(waits_after(3, kMiB) == 0);
}

TEST_CASE("a thread that takes less than its share of the pace does not wait for one that takes more") {
  MockVm vm;
  Thread thread(vm);
  Delays delays(vm, PartsForTests(vm.heap()).director);
  Pacer pacer(delays);
  PacedState heavy_state;
  heavy_state.critical_depth = 1;  // so that it runs up a debt without waiting for it
  Mutator heavy;
  heavy.state = &heavy_state;

  pacer.set_pace(support::Bytes{1024 * kMiB});
  pacer.charge(heavy, 100 * kMiB);
  pacer.charge(thread, 128 << 10);
  CHECK(delays.totals().stalls == 0);
  pacer.charge(thread, 100 * kMiB);
  CHECK(delays.totals().stalls == 1);
}

TEST_CASE("blocks of roots that have all been removed are given back") {
  MockVm vm;
  Thread thread(vm);
  const Address& node = thread.hold(new_node(thread, 5));
  std::vector<Slot*> slots(100'000);
  for (Slot*& slot : slots) slot = vm.roots().add(thread, node);
  for (Slot* slot : std::span(slots).subspan(1)) vm.roots().remove(thread, slot);
  thread.collect();
  CHECK(vm.heap().roots().blocks_in_use().size() == 2);  // the other is the pending list's
  CHECK(load(thread, *slots[0]) == node);
}

TEST_CASE("committed memory follows peak use, and idle memory is given back") {
  MockVm vm({{"ZUncommitDelay", "0.05"}});
  Thread thread(vm);
  for (int i = 0; i < 200; ++i) thread.allocate(shapes().bytes, 100'000);
  thread.collect();
  thread.allocate(shapes().bytes, 18 * kMiB);
  CHECK(vm.heap().usage().committed <= 20 * kMiB);
  thread.collect();
  while (vm.heap().usage().committed > 8 * kMiB) thread.blocked([] { std::this_thread::yield(); });
  CHECK(vm.heap().usage().committed == 8 * kMiB);
}

TEST_CASE("DisableExplicitGC ignores System.gc()") {
  MockVm vm({{"DisableExplicitGC", "true"}});
  Thread thread(vm);
  thread.collect();
  CHECK(vm.heap().statistics().major_collections == 0);
}

TEST_CASE("heap flags that contradict each other are refused") {
  CHECK(errors_from({{"InitialHeapSize", "1g"}, {"MinHeapSize", "1g"}}).empty());
  CHECK(errors_from({{"MaxHeapSize", "8m"}, {"InitialHeapSize", "2m"}, {"MinHeapSize", "2m"}}).empty());
  CHECK(errors_from({{"MaxHeapSize", "64m"}, {"InitialHeapSize", "128m"}}).size() == 1);
  CHECK(errors_from({{"MaxHeapSize", "64m"}, {"SoftMaxHeapSize", "1g"}}).size() == 1);
  CHECK(errors_from({{"ConcGCThreads", "1"}, {"ZOldGCThreads", "2"}}).size() == 1);
}

}  // namespace gc::test
