/// `gc_test --rng-seed N` tries other graphs. scripts/torture tries one seed after another.
#include <catch2/catch.hpp>

#include "tests/gc/concurrent_parts.h"
#include "tests/gc/jitter.h"
#include "tests/gc/random_mutator.h"

namespace gc::test {
namespace {

/// Runs until every thread has made `steps` steps and the collector has finished `majors` major collections.
/// Returns how many objects their finalizers brought back.
std::size_t run_random_mutators(MockVm& vm, int threads, int steps, std::uint64_t majors, bool fills_heap = false) {
  const std::uint64_t seed = Catch::rngSeed();
  CAPTURE(seed);
  Thread main(vm);
  const ReferenceLibrary library(main);
  Slot& shared = *vm.roots().add(main, main.allocate(shapes().array, RandomMutator::kSharedLength));
  const Address counter = new_node(main, 0);
  store(main, element(load(main, shared), 0), counter);

  std::atomic<std::int64_t> increments = 0;
  std::atomic<std::size_t> resurrections = 0;
  main.in_threads(threads, [&](Thread& thread, int index) {
    RandomMutator mutator(thread, library, shared, seed * 100 + std::uint64_t(index));
    mutator.expects_full_heap = fills_heap;
    for (int done = 0; done < steps || vm.heap().statistics().major_collections < majors; done += 5000) {
      for (int i = 0; i < 5000; ++i) mutator.step();
      mutator.check_everything();
      if (fills_heap && index == 1 && done % 50'000 == 5000) mutator.fill_heap();
      if (index == 0 && done % 100'000 == 0) thread.collect();
    }
    increments += mutator.increments();
    resurrections += mutator.resurrections();
  });
  CHECK(id_of(load(main, element(load(main, shared), 0))) == increments);
  CHECK((vm.heap().statistics().minor_collections > 0) == vm.heap().has_generations());
  return resurrections;
}

}  // namespace

TEST_CASE("random graphs survive back-to-back collections that move every page") {
  const auto [workers, threshold] = GENERATE(table<const char*, const char*>({{"1", "-1"}, {"3", "0"}, {"2", "3"}}));
  MockVm vm({{"StressGC", "true"}, {"ConcGCThreads", workers}, {"ZTenuringThreshold", threshold}});
  run_random_mutators(vm, 3, 100'000, 12);
}

TEST_CASE("random graphs survive under each pipeline, with and without young clearing", "[long]") {
  const PipelineKind pipeline = GENERATE(from_range(pipeline_kinds()));
  const char* clears_young = GENERATE("true", "false");
  CAPTURE(pipeline.name, clears_young);
  MockVm vm({{"StressGC", "true"},
             {"ConcGCThreads", "2"},
             {"ZTenuringThreshold", "2"},
             {"SoftRefLRUPolicyMSPerMB", "0"},
             {"WeakRefPipeline", pipeline.name},
             {"ClearWeakInYoung", clears_young}});
  run_random_mutators(vm, 2, 20'000, 6);
}

TEST_CASE("random graphs survive when pages are promoted where they are") {
  MockVm vm({{"ZCollectionIntervalMinor", "0.001"},
             {"ZCollectionIntervalMajor", "0.02"},
             {"ZTenuringThreshold", "1"},
             {"ZYoungCompactionLimit", "100"}});
  CHECK(run_random_mutators(vm, 3, 500'000, 20) > 0);
}

TEST_CASE("random graphs survive under each policy in a heap so small that threads stall") {
  MockVm vm({{"MaxHeapSize", "24m"}, {"ZCollectionIntervalOnly", "false"}, {"GCPolicy", GENERATE("zgc", "oppzgc")}});
  run_random_mutators(vm, 4, 500'000, 5);
}

TEST_CASE("random graphs survive under each collector that stops the world") {
  const char* collector = GENERATE("semispace", "mark-sweep", "mark-compact", "generational", "immix");
  CAPTURE(collector);
  MockVm vm({{"Collector", collector},
             {"GCPolicy", "when-full"},
             {"StressGC", "true"},
             {"MaxHeapSize", "32m"},
             {"SoftRefLRUPolicyMSPerMB", "0"}});
  run_random_mutators(vm, 3, 30'000, 12, true);
}

TEST_CASE("torture") {
  const int round = GENERATE(range(0, 3));
  std::mt19937_64 random(Catch::rngSeed() * 3ULL + round);
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const bool fills_heap = round == 0;
  const MockVm::Flags flags{{"MaxHeapSize", fills_heap ? "24m" : pick({"32m", "64m"})},
                            {"StressGC", pick({"true", "false"})},
                            {"VerifyHeap", pick({"true", "false"})},
                            {"ZCollectionIntervalMinor", "0.001"},
                            {"ZCollectionIntervalMajor", pick({"0.01", "0.1"})},
                            {"ZYoungCompactionLimit", pick({"0", "25", "100"})},
                            {"ConcGCThreads", pick({"1", "2", "4"})},
                            {"ZTenuringThreshold", pick({"-1", "0", "1", "3"})},
                            {"SoftRefLRUPolicyMSPerMB", pick({"0", "1000"})},
                            {"WeakRefPipeline", pipeline_kinds()[random() % pipeline_kinds().size()].name},
                            {"MarkByPage", pick({"true", "false"})},
                            {"ClearWeakInYoung", pick({"true", "false"})}};
  CAPTURE(round);
  const Jitter jitter(random());
  MockVm vm(flags);
  run_random_mutators(vm, 2 + int(random() % 3), 100'000, 5, fills_heap);
}

}  // namespace gc::test
