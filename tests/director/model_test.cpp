// Whole policies in a closed loop, under steady, step and spiky load.
#include "tests/director/loads.h"

using namespace gc::director;
using namespace gc::director::model;
using namespace gc::director::test;

namespace {

const Costs kFixedCosts{.fixed = 20ms, .young_per_live_mib = 0s, .old_per_live_mib = 0s};

}  // namespace

TEST_CASE("every policy, sizing and trigger combine, and keep up with steady, step and spiky load") {
  const support::FreshFlags fresh;
  const std::string policy = GENERATE("auto", "zgc", "oppzgc", "go");
  const std::string sizing = GENERATE("", "soft-max", "g1", "membalancer", "cpu");
  const std::string trigger = GENERATE("", "zgc", "ihop", "genshen");
  CAPTURE(policy, sizing, trigger);
  HeapModel heap =
      heap_under({"-XX:GCPolicy=" + policy, "-XX:HeapSizing=" + sizing, "-XX:OldTrigger=" + trigger}, 2_GiB);
  const Outcome steady = heap.run(kService, 20s);
  CHECK(steady.stalled.count() == 0);
  CHECK(steady.cycles.size() >= 2);
  // A sudden step may outrun an average, but only briefly.
  CHECK(heap.run(with_rate(kService, 600_MiB), 10s).stalled.count() < 0.5);
  CHECK(spikes(heap, 5).stalled.count() < 0.5);
}

TEST_CASE("naming zgc's own sizing and trigger changes nothing") {
  const support::FreshFlags fresh;
  const Outcome plain = settled({"-XX:GCPolicy=zgc"}, 512_MiB, kService);
  const Outcome named = settled({"-XX:HeapSizing=soft-max", "-XX:OldTrigger=zgc"}, 512_MiB, kService);
  CHECK(plain.count(Collection::major) > 0);
  CHECK(named.count(Collection::major) == plain.count(Collection::major));
  CHECK(named.gc_cpu.count() == plain.gc_cpu.count());
}

TEST_CASE("zgc settles into a steady rhythm without stalling, also after a step in load") {
  const support::FreshFlags fresh;
  HeapModel heap = heap_under({"-XX:GCPolicy=zgc", "-XX:-ZProactive"}, 512_MiB, kFixedCosts);
  CHECK(heap.run({.long_lived = 40_MiB}, 10s).count("Warmup") == 2 * Snapshot::kWarmupMajors);

  for (const Bytes rate : {200_MiB, 350_MiB}) {
    Outcome outcome = heap.run({.allocation_per_second = rate, .long_lived = 40_MiB}, 20s);
    std::erase_if(outcome.cycles, [](const FinishedCycle& cycle) { return cycle.generation == Generation::old; });
    CHECK(outcome.stalled.count() == 0);
    CHECK(outcome.peak_used.in_mib() > 450);
    REQUIRE(outcome.cycles.size() >= 8);
    const auto last = outcome.cycles.rbegin();
    CHECK(last[0].reclaimed.in_mib() == Approx(last[1].reclaimed.in_mib()).epsilon(0.02));
  }

  heap.set_soft_max_heap(200_MiB);
  CHECK(settled(heap, {.long_lived = 40_MiB}, 5s).peak_used.in_mib() <= 200);
}

TEST_CASE("oppzgc below alpha 1 settles at a / (1 - alpha)") {
  const support::FreshFlags fresh;
  const Outcome outcome = heap_under({"-XX:ZOpportunisticAlpha=0.9"}, 8_GiB, kFixedCosts).run({}, 30s);
  // a is the 3.8 MiB allocated during a cycle, plus up to 2 MiB while the next tick is awaited.
  CHECK(outcome.cycles.back().reclaimed.in_mib() == Approx(48).margin(10.1));
  CHECK(outcome.peak_used.in_mib() <= 66);
  CHECK(outcome.count("Opportunistic") == static_cast<int>(outcome.cycles.size()));
}

TEST_CASE("oppzgc at alpha 1 creeps upward, far below zgc") {
  const support::FreshFlags fresh;
  const Outcome outcome = heap_under({"-XX:GCPolicy=oppzgc"}, 8_GiB, kFixedCosts).run({}, 20s);
  for (std::size_t i = 1; i < outcome.cycles.size(); ++i)
    CHECK((outcome.cycles[i].reclaimed - outcome.cycles[i - 1].reclaimed).in_mib() == Approx(5).margin(1.3));
  CHECK(outcome.peak_used / heap_under({"-XX:GCPolicy=zgc"}, 8_GiB, kFixedCosts).run({}, 20s).peak_used < 0.2);
}

TEST_CASE("with the processors saturated, oppzgc is zgc") {
  const support::FreshFlags fresh;
  const Outcome stock = heap_under({"-XX:GCPolicy=zgc"}, 1_GiB).run({.busy_cores = 4}, 20s);
  HeapModel heap = heap_under({"-XX:GCPolicy=oppzgc"}, 1_GiB);
  const Outcome outcome = heap.run({.busy_cores = 4}, 20s);
  CHECK(outcome.count("Opportunistic") == 0);
  CHECK(outcome.cycles.size() == stock.cycles.size());
  CHECK(outcome.peak_used == stock.peak_used);
  CHECK(heap.run({.busy_cores = 1}, 5s).count("Opportunistic") > 0);
}

TEST_CASE("G1's scaled threshold lets spikes inflate the heap") {
  const support::FreshFlags fresh;
  const auto peak_under = [](const Arguments& arguments) {
    HeapModel heap = heap_under(arguments, 2_GiB);
    return spikes(heap, 30).peak_used;
  };
  CHECK(peak_under({"-XX:GCTimeRatio=9", "-XX:-G1ScaleWithHeapPauseTimeThreshold",
                    "-XX:G1MinPausesOverThresholdForGrowth=10"}) /
            peak_under({"-XX:HeapSizing=g1"}) <
        0.85);
}

TEST_CASE("after the live set falls, G1 gives memory back only if a major may shrink the heap") {
  const support::FreshFlags fresh;
  const auto committed_after_fall = [](Arguments arguments) {
    arguments.emplace_back("-XX:G1PeriodicGCInterval=2000");
    HeapModel heap = heap_under(arguments, 2_GiB);
    heap.run({.allocation_per_second = 800_MiB, .long_lived = 600_MiB}, 10s);
    heap.run(kQuiet, 15s);
    return heap.state().committed.in_mib();
  };
  CHECK(committed_after_fall({}) < 100);
  CHECK(committed_after_fall({"-XX:G1ShrinkAfter=full"}) > 600);
  CHECK(committed_after_fall({"-XX:G1ShrinkAfter=full", "-XX:-G1PeriodicGCInvokesConcurrent"}) < 100);
  CHECK(committed_after_fall({"-XX:-ZUncommit"}) > 600);
}

TEST_CASE("a lower IHOP means more old cycles, and adapting it fewer") {
  const support::FreshFlags fresh;
  const auto majors = [](Arguments arguments) {
    arguments.insert(arguments.end(), {"-XX:ZTenuringThreshold=1", "-XX:GCPolicy=auto"});
    return settled(arguments, 512_MiB, kService).count(Collection::major);
  };
  const int usual = majors({"-XX:-G1UseAdaptiveIHOP"});
  CHECK(usual > 0);
  CHECK(majors({"-XX:-G1UseAdaptiveIHOP", "-XX:InitiatingHeapOccupancyPercent=32"}) > 2 * usual);
  CHECK(majors({"-XX:InitiatingHeapOccupancyPercent=32"}) <
        majors({"-XX:-G1UseAdaptiveIHOP", "-XX:InitiatingHeapOccupancyPercent=32"}));
}

TEST_CASE("GenShen's proposed growth needs far fewer old cycles than JDK 25's") {
  const support::FreshFlags fresh;
  Load load = kService;
  load.turnover = 0.03;
  const auto majors = [&](Arguments arguments) {
    arguments.emplace_back("-XX:ZTenuringThreshold=1");
    HeapModel heap = heap_under(arguments, 512_MiB);
    return settled(heap, load, 120s).count(Collection::major);
  };
  const int before =
      majors({"-XX:ShenandoahMinOldGenGrowthPercent=12.5", "-XX:ShenandoahMinOldGenGrowthRemainingHeapPercent=0"});
  CHECK(majors({"-XX:OldTrigger=genshen"}) == Approx(0.26 * before).epsilon(0.3));
}

TEST_CASE("MemBalancer doubles its room when allocation quadruples") {
  const support::FreshFlags fresh;
  HeapModel heap = heap_under({"-XX:HeapSizing=membalancer", "-XX:ZCollectionIntervalMajor=2"}, 8_GiB);
  const auto room_at = [&](Bytes rate) {
    heap.run({.allocation_per_second = rate, .long_lived = 100_MiB}, 120s);
    return (heap.target() - 100_MiB - 34_MiB).in_mib();
  };
  const double slow = room_at(100_MiB);
  CHECK(slow == Approx(180).epsilon(0.1));
  CHECK(room_at(400_MiB) == Approx(2 * slow).epsilon(0.05));
}

TEST_CASE("CPU control settles at its share, also after a step in load") {
  const support::FreshFlags fresh;
  const int percent = GENERATE(10, 20);
  HeapModel heap = heap_under({"-XX:GCCpuTargetPercent=" + std::to_string(percent)}, 8_GiB, kFixedCosts);
  for (const Bytes rate : {400_MiB, 1200_MiB}) {
    const double gc_cpu = settled(heap, {.allocation_per_second = rate, .busy_cores = 1}, 60s).gc_cpu.count();
    CHECK(100 * gc_cpu / (gc_cpu + 60) == Approx(percent).margin(1));
  }
}

TEST_CASE("Go's pacer holds the heap near its goal, also after the live set steps") {
  const support::FreshFlags fresh;
  const int percent = GENERATE(100, 300);
  HeapModel heap = heap_under({"-XX:GOGC=" + std::to_string(percent)}, 8_GiB);
  for (const Bytes live : {100_MiB, 400_MiB}) {
    const Outcome outcome = settled(heap, {.long_lived = live});
    CHECK(outcome.peak_used / live == Approx(1 + percent / 100.0).epsilon(0.1));
    CHECK(outcome.count(Collection::minor) == 0);
  }
}
