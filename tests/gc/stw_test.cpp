/// Allocation under the collectors that stop the world.
#include <catch2/catch.hpp>
#include <latch>
#include <random>

#include "tests/gc/objects.h"

namespace gc::test {

TEST_CASE("threads that together want several edens all get their memory") {
  constexpr int kThreads = 560;
  MockVm vm({{"Collector", "generational"}, {"GCPolicy", "when-full"}, {"MaxHeapSize", "1g"}, {"VerifyHeap", "false"}});
  Thread thread(vm);
  std::latch ready(kThreads);
  std::latch done(kThreads);
  std::atomic<int> served = 0;
  thread.in_threads(kThreads, [&](Thread& self, int) {
    self.blocked([&] { ready.arrive_and_wait(); });
    served += self.hold(self.allocate(shapes().bytes, 520'000)) != Address::null;
    self.blocked([&] { done.arrive_and_wait(); });
  });
  CHECK(served == kThreads);
}

TEST_CASE("a heap with a survivor in every line is compacted before allocation fails", "[long]") {
  MockVm vm({{"Collector", GENERATE("immix", "mark-compact", "generational")},
             {"GCPolicy", "when-full"},
             {"MaxHeapSize", "8m"},
             {"VerifyHeap", "false"}});
  Thread thread(vm);
  Address& list = thread.hold();
  std::size_t live = 0;
  while (prepend_node(thread, list, 0) != Address::null && thread.allocate(shapes().bytes, 60) != Address::null)
    live += shapes().node.fixed_size;
  CHECK(live > 6 << 20);
}

TEST_CASE("immix makes room for a large object after its holes have been refilled many times", "[long]") {
  MockVm vm({{"Collector", "immix"}, {"GCPolicy", "when-full"}, {"MaxHeapSize", "16m"}, {"VerifyHeap", "false"}});
  Thread thread(vm);
  constexpr std::uint32_t kCount = 32'000;
  const Address& array = thread.hold(thread.allocate(shapes().array, kCount));
  std::minstd_rand random(1);
  for (std::uint32_t step = 0; step < 30 * kCount; ++step) {
    const Address bytes = thread.allocate(shapes().bytes, 100);
    if (random() % 4 == 0) store(thread, element(array, random() % kCount), bytes);
  }
  CHECK(thread.allocate(shapes().bytes, 8 << 20) != Address::null);
}

TEST_CASE("survivors that are still young do not count as old") {
  MockVm vm({{"Collector", "generational"}, {"GCPolicy", "when-full"}});
  Thread thread(vm);
  thread.hold(thread.allocate(shapes().bytes, 100'000));
  while (vm.heap().statistics().minor_collections == 0) thread.allocate(shapes().bytes, 10'000);
  CHECK(vm.heap().usage().old_used == 0);
  while (vm.heap().statistics().minor_collections == 1) thread.allocate(shapes().bytes, 10'000);
  CHECK(vm.heap().usage().old_used >= 100'000);
}

}  // namespace gc::test
