#include "gc/director/auto/survivors.h"
#include "tests/director/loads.h"

namespace gc::director::test {
namespace {

using model::Machine;

const Load kFlood{.allocation_per_second = 4_GiB, .window = 8_MiB, .long_lived = 100_MiB, .busy_cores = 1};

/// Cycles are quick for two seconds, and then take 80 ms.
Outcome with_slow_cycles(const Arguments& arguments, const Load& load, Seconds duration) {
  HeapModel heap = heap_under(arguments, 16_GiB);
  heap.run(with_rate(load, 500_MiB), 5s);
  heap.run(load, 2s);
  heap.set_costs({.fixed = 80ms});
  return heap.run(load, duration);
}

}  // namespace

TEST_CASE("auto follows the live set, whatever -Xmx is") {
  const support::FreshFlags fresh;
  const Outcome outcome = settled({"-XX:GCPolicy=auto"}, GENERATE(2_GiB, 64_GiB), kService);
  CHECK(outcome.mean_committed / kService.long_lived < 2.7);
  CHECK(outcome.gc_cpu / (30s * kService.busy_cores) < 0.35);
}

TEST_CASE("auto still collects with every core busy, but less") {
  const support::FreshFlags fresh;
  Load busy = with_rate(kService, 2400_MiB);
  busy.busy_cores = 4;
  const Outcome outcome = settled({"-XX:GCPolicy=auto"}, 64_GiB, busy);
  CHECK(outcome.peak_used / busy.long_lived < 4);
  CHECK(outcome.gc_cpu / (30s * busy.busy_cores) < 0.15);
}

TEST_CASE("auto keeps its memory between spikes, and gives it back when the program goes quiet") {
  const support::FreshFlags fresh;
  HeapModel heap = heap_under({"-XX:GCPolicy=auto"}, 8_GiB);
  spikes(heap, 5);
  const Bytes peak = spikes(heap, 10).peak_used;
  CHECK(peak.in_mib() < 250);
  CHECK(heap.run(kQuiet, 750ms).mean_committed / peak > 0.8);

  heap.run({.allocation_per_second = 800_MiB, .long_lived = 600_MiB, .busy_cores = 1}, 5s);
  CHECK(heap.run(kQuiet, 6s).count("Quiet") == 3);
  CHECK(heap.state().committed.in_mib() < 80);

  const Load asleep{.allocation_per_second = 0_B, .long_lived = 20_MiB, .busy_cores = 0};
  CHECK(settled(heap, asleep).cycles.empty());
  heap.hint_idle();
  CHECK(heap.run(asleep, 1s).count(Collection::major) == 1);
}

TEST_CASE("auto finds a live set that fell under steady load") {
  const support::FreshFlags fresh;
  HeapModel heap = heap_under({"-XX:GCPolicy=auto"}, 8_GiB);
  heap.run({.long_lived = 600_MiB, .busy_cores = 1}, 30s);
  CHECK(settled(heap, {.long_lived = 30_MiB, .busy_cores = 1}).mean_committed.in_mib() < 120);
}

TEST_CASE("no stream of idle hints keeps auto collecting") {
  const support::FreshFlags fresh;
  HeapModel heap = heap_under({"-XX:GCPolicy=auto"}, 8_GiB);
  const Load load{.allocation_per_second = 20_MiB, .long_lived = 200_MiB};
  heap.run(load, 30s);
  Seconds gc_cpu{};
  for (int hint = 0; hint < 600; ++hint) {
    heap.hint_idle();
    gc_cpu += heap.run(load, 50ms).gc_cpu;
  }
  CHECK(gc_cpu / 30s == Approx(0.1).margin(0.02));
}

TEST_CASE("each step of MemoryPriority buys memory with CPU time") {
  const support::FreshFlags fresh;
  const auto under = [](int priority) {
    return settled({"-XX:MemoryPriority=" + std::to_string(priority)}, 8_GiB, kService);
  };
  Outcome before = under(0);
  for (const int priority : {2, 5, 8, 10}) {
    const Outcome outcome = under(priority);
    CHECK(outcome.mean_committed.in_mib() < before.mean_committed.in_mib());
    CHECK(outcome.gc_cpu.count() > before.gc_cpu.count());
    before = outcome;
  }
  CHECK(under(5).gc_cpu == settled({"-XX:GCPolicy=auto"}, 8_GiB, kService).gc_cpu);
  CHECK(under(5).gc_cpu == settled({"-XX:AutoCpuWeight=1.5"}, 8_GiB, kService).gc_cpu);
  CHECK(give({"-XX:MemoryPriority=5", "-XX:AutoCpuWeight=2"}).errors.size() == 1);
}

TEST_CASE("auto promotes at once while survivors last, and notices when they stop") {
  automatic::Survivors survivors;
  Bytes kept;
  const auto cycle = [&](double lasting) {
    MarkResult mark;
    mark.live_by_age[0] = 10_MiB;
    mark.live_by_age[1] = kept.scaled(lasting);
    const int threshold = survivors.advise(mark);
    survivors.promoted_from(threshold);
    kept = threshold > 0 ? 10_MiB : 0_B;
    return threshold;
  };
  std::string thresholds;
  for (int i = 0; i < 13; ++i) thresholds += std::to_string(cycle(1));
  CHECK(thresholds == "4100100001000");
  CHECK(survivors.lasting_share() == 1);
  thresholds.clear();
  for (int i = 0; i < 6; ++i) thresholds += std::to_string(cycle(0));
  CHECK(thresholds == "001444");
  CHECK(survivors.lasting_share() == 0);
}

TEST_CASE("auto holds a flood of garbage near its soft target while a cycle overruns") {
  const support::FreshFlags fresh;
  const Outcome paced = with_slow_cycles({}, kFlood, 100ms);
  const Outcome unpaced = with_slow_cycles({"-XX:-AutoPacing"}, kFlood, 100ms);
  CHECK(paced.stalled.count() > 0);
  CHECK(paced.peak_used / unpaced.peak_used < 0.8);
  CHECK(unpaced.stalled.count() == 0);
}

TEST_CASE("the soft target costs a program little time, and none if it keeps to a schedule") {
  const support::FreshFlags fresh;
  CHECK(with_slow_cycles({}, kFlood, 20s).stalled.count() < 0.5 + 0.06 * 20);
  Load scheduled = kFlood;
  scheduled.busy_cores = 0.5;
  CHECK(with_slow_cycles({}, scheduled, 20s).stalled.count() == 0);
}

TEST_CASE("auto gives memory back when its neighbours need it") {
  const support::FreshFlags fresh;
  const Machine machine = GENERATE(Machine{.memory = 1_GiB, .available = 1_GiB},
                                   Machine{.memory = 64_GiB, .available = 60_GiB, .container_limit = 1_GiB});
  HeapModel heap = heap_under({"-XX:MemoryPriority=0"}, 8_GiB);
  heap.set_machine(machine);
  const Bytes alone = settled(heap, kService).mean_committed;
  REQUIRE(alone.in_mib() > 300);
  for (Bytes taken = 1_GiB - alone - 100_MiB; taken < 780_MiB; taken += 5_MiB) {
    heap.set_neighbours(taken);
    heap.run(kService, 100ms);
    REQUIRE(heap.resident() + taken < 1_GiB);
  }
  heap.set_neighbours(0_B);
  CHECK(settled(heap, kService).mean_committed / alone > 0.9);
}

}  // namespace gc::director::test
