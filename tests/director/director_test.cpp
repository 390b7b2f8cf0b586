// Opportunistic ZGC, the statistics, and how policies are chosen and combined.
#include "gc/director/director.h"

#include "gc/director/heap_flags.h"
#include "gc/director/policies/oppzgc.h"
#include "tests/director/helpers.h"

using namespace gc::director;
using namespace gc::director::test;
using Catch::Contains;

namespace {

struct Always final : Policy {
  explicit Always(Decision decision) : decision(std::move(decision)) {}
  Decision decide(const Snapshot&) override { return decision; }
  Decision decision;
};

std::unique_ptr<Policy> always(Decision decision) { return std::make_unique<Always>(std::move(decision)); }

}  // namespace

TEST_CASE("the growth gate compares growth with the last cycle's yield") {
  CHECK_FALSE(oppzgc::growth_gate(Collection::minor, 95_MiB, 100_MiB, {.alpha = 1}).fires);
  CHECK(oppzgc::growth_gate(Collection::minor, 95_MiB, 100_MiB, {.alpha = 0.9}).fires);
  CHECK_FALSE(oppzgc::growth_gate(Collection::minor, 2_MiB, 0_MiB, {}).fires);
  CHECK(oppzgc::growth_gate(Collection::minor, 4_MiB, 0_MiB, {}).fires);
}

TEST_CASE("idle cores must cover the cycle's work") {
  const auto [name, samples, workers, idle, slack, fires] =
      GENERATE(table<std::string, int, int, double, double, bool>({
          {"three workers, three cores", 3, 3, 3, 0, true},
          {"three workers, two cores", 3, 3, 2, 0, false},
          {"one worker, just short", 3, 1, 0.98, 0, false},
          {"one worker, within the slack", 3, 1, 0.98, 0.1, true},
          {"weak estimates want one core", 2, 3, 1, 0, true},
          {"weak estimates, just short", 2, 3, 0.98, 0, false},
      }));
  CAPTURE(name);
  Snapshot s{.idle_cores = idle};
  s.young.serial_time = {.count = samples, .mean = 0.05, .variance = 1};
  s.young.parallel_time = {.count = samples, .mean = 0.45, .variance = 1};
  const Verdict verdict = oppzgc::cpu_gate(s, Collection::minor, {.young = workers}, {.slack = slack});
  CHECK(verdict.operand("cost_s") == Approx(0.5));
  CHECK(verdict.operand("duration_s") == Approx(workers == 3 ? 0.2 : 0.5));
  CHECK(verdict.fires == fires);
}

TEST_CASE("a major's work is that of both generations") {
  Snapshot s;
  s.young.serial_time = s.old.serial_time = {.count = 3, .mean = 0.1};
  s.young.parallel_time = s.old.parallel_time = {.count = 3, .mean = 0.4};
  const Verdict verdict = oppzgc::cpu_gate(s, Collection::major, {.young = 4, .old = 2}, {});
  CHECK(verdict.operand("needed_cores") == Approx(1.0 / 0.5));
}

TEST_CASE("opportunistic collections are majors first, a delta apart, and after the stock rules") {
  const auto policy = find_policy(Role::policy, "oppzgc")->make();
  Snapshot s{.now = 1s, .config = kConfig, .target = 1_GiB, .idle_cores = 4};
  s.young.used = s.old.used = 10_MiB;
  CHECK(policy->decide(s).collect == Collection::major);
  s.major_busy = s.old.running = true;
  s.now += 19ms;
  CHECK(policy->decide(s).collect == Collection::none);
  s.now += 2ms;
  CHECK(policy->decide(s).collect == Collection::minor);
  s.major_busy = s.old.running = false;
  s.now += 1s;
  s.used = 200_MiB;
  CHECK(policy->decide(s).cause == "Warmup");
}

TEST_CASE("another cycle lowers the growth baseline but never raises it") {
  const auto policy = find_policy(Role::policy, "oppzgc")->make();
  const auto growth_after = [&](std::string cause, Bytes used_at_end) {
    Snapshot s{.event = Event::cycle_end, .config = kConfig, .target = 1_GiB};
    s.young.used = 50_MiB;
    s.young.last_cycle = {.cause = std::move(cause), .used_at_end = used_at_end, .result = {.reclaimed = 500_MiB}};
    return policy->decide(s).reasons.back().operand("growth_mb");
  };
  CHECK(growth_after("Opportunistic", 20_MiB) == 30);
  CHECK(growth_after("Timer", 40_MiB) == 30);
  CHECK(growth_after("Timer", 10_MiB) == 40);
}

TEST_CASE("idle cores are measured over the last window") {
  IdleCores idle(20ms);
  CHECK(idle.update(0ms, 4, 0ms) == 0);
  CHECK(idle.update(11ms, 4, 11ms) == 0);
  CHECK(idle.update(22ms, 4, 22ms) == Approx(3));
  CHECK(idle.update(33ms, 4, 55ms) == Approx(2));
  CHECK(idle.update(44ms, 4, 155ms) == 0);
}

TEST_CASE("statistics follow the cycles") {
  Statistics statistics(kConfig, 1_GiB, 20ms);
  Reading reading{.soft_max_heap = 1_GiB};
  const auto cycle = [&](Generation generation, Collection collection, const std::string& cause) {
    statistics.cycle_started({generation, collection, cause, 2, cause == "System.gc()"}, reading);
    reading.now += 1s;
    statistics.cycle_ended(generation, {.work = {100ms, 400ms, 600ms}, .reclaimed = 8_MiB}, reading);
    return statistics.snapshot(Event::cycle_end, reading);
  };

  CHECK_FALSE(cycle(Generation::young, Collection::major, "Warmup").trusted());
  const Snapshot s = cycle(Generation::old, Collection::major, "Warmup");
  CHECK(s.warmup_majors == 1);
  CHECK(s.young.since == 1s);
  CHECK(s.young.cost() == Approx(0.7));
  CHECK(s.young.last_workers == Approx(1.5));

  CHECK(cycle(Generation::young, Collection::minor, "Allocation Stall").young.reclaimed.count == 2);
  CHECK(cycle(Generation::young, Collection::minor, "Timer").minors_since_major == 2);
  const Snapshot forced = cycle(Generation::young, Collection::major, "System.gc()");
  CHECK(forced.young.reclaimed.count == 3);
  CHECK(forced.minors_since_major == 0);
  CHECK(cycle(Generation::old, Collection::major, "System.gc()").warmup_majors == 1);
}

TEST_CASE("the director fills in and bounds what a policy asks for") {
  const Decision greedy{.collect = Collection::minor, .cause = "Greed", .workers = Workers{99, 0}, .uncommit = 1_GiB};
  Director director(kConfig, 1_GiB, Policies{always(greedy)});
  Reading reading{.young_used = 10_MiB, .committed = 30_MiB, .soft_max_heap = 1_GiB};

  const Decision start = director.decide(Event::tick, reading);
  CHECK(start.collect == Collection::minor);
  CHECK(start.workers == Workers{2, 1});
  CHECK(start.uncommit == 20_MiB);
  CHECK_FALSE(start.relocation_limit.has_value());

  reading.minor_busy = true;
  const Decision marked = director.mark_ended(Generation::young, {.live_by_age = {1_MiB}}, reading);
  CHECK(marked.collect == Collection::none);
  CHECK(marked.tenuring_threshold == 1);
  CHECK(marked.relocation_limit == 0.25);
  CHECK(director.mark_ended(Generation::old, {}, reading).relocation_limit == 0.05);
}

TEST_CASE("a verdict reads as one line") {
  CHECK(Verdict{"Major Warmup", false, {{"used_mb", 24}, {"threshold_mb", 25.6}}}.text() ==
        "Major Warmup: no, used_mb=24, threshold_mb=25.6");
}

TEST_CASE("an old cycle's costs leave out the minors that ran during it") {
  Statistics statistics(kConfig, 1_GiB, 20ms);
  statistics.cycle_started({Generation::old, Collection::major}, {.gc_cpu = 1s});
  statistics.cycle_started({Generation::young, Collection::minor}, {.gc_cpu = 2s});
  statistics.cycle_ended(Generation::young, {}, {.gc_cpu = 5s});
  statistics.cycle_ended(Generation::old, {}, {.gc_cpu = 6s});
  const Snapshot& s = statistics.snapshot(Event::tick, {});
  CHECK(s.young.last_cycle.gc_cpu == 3s);
  CHECK(s.old.last_cycle.gc_cpu == 2s);
}

TEST_CASE("the three roles combine") {
  const Decision minor{.collect = Collection::minor, .cause = "Policy"};
  const Decision major{.collect = Collection::major, .cause = "Trigger"};
  const auto decide = [](Decision policy, Decision sizing, Decision trigger) {
    Snapshot s{.config = kConfig, .soft_max_heap = 512_MiB};
    return Heuristics({always(std::move(policy)), always(std::move(sizing)), always(std::move(trigger))}).decide(s);
  };
  CHECK(decide(minor, {}, major).cause == "Trigger");
  CHECK(decide({.collect = Collection::major, .cause = "Policy"}, {}, major).cause == "Policy");
  CHECK(decide(minor, {}, {.upgrade = true}).collect == Collection::major);
  CHECK(decide({}, {}, {.upgrade = true}).collect == Collection::none);
  CHECK(decide({.collect = Collection::minor, .upgrade = false}, {}, {.upgrade = true}).collect == Collection::minor);

  CHECK(decide({}, {.target = 99_MiB}, {}).target == 100_MiB);
  CHECK(decide({.target = 50_MiB}, {.target = 99_MiB}, {}).target == 50_MiB);
  CHECK_FALSE(decide({}, {.target = 1_GiB}, {}).target.has_value());  // the soft maximum stays the ceiling
}

TEST_CASE("a sizing's limit on young workers holds unless the policy chooses its own") {
  const auto young_workers = [](std::optional<int> most, std::optional<Workers> own) {
    Heuristics heuristics(
        {always({.collect = Collection::minor, .workers = own}), always({.most_young_workers = most}), nullptr});
    Snapshot s{.config = kConfig, .soft_max_heap = 1_GiB};
    return heuristics.decide(s).workers.value_or(Workers{0, 0}).young;
  };
  CHECK(young_workers({}, {}) == 2);
  CHECK(young_workers(1, {}) == 1);
  CHECK(young_workers(1, Workers{2, 2}) == 2);
}

TEST_CASE("flags choose the policy, the sizing and the trigger") {
  const auto [arguments, chosen, warnings] = GENERATE(table<Arguments, std::string, std::size_t>({
      {{}, "auto,,", 0},
      {{"-XX:GCPolicy=zgc"}, "zgc,,", 0},
      {{"-XX:+UseZGC"}, "zgc,,", 0},
      {{"-XX:+UseZGC", "-XX:GCPolicy=auto"}, "auto,,", 0},
      {{"-XX:+UseZGC", "-XX:ZOpportunisticAlpha=0.9"}, "oppzgc,,", 0},
      {{"-XX:+UseZGC", "-XX:MinHeapFreeRatio=10", "-XX:GCTimeRatio=4", "-XX:InitiatingHeapOccupancyPercent=35"},
       "zgc,,",
       3},
      {{"-XX:GOGC=50", "-XX:ShenandoahMinOldGenGrowthPercent=12.5", "-XX:+UseZGC"}, "zgc,,", 2},
      {{"-XX:+UseZGC", "-XX:HeapSizing=g1", "-XX:GCTimeRatio=4"}, "zgc,g1,", 0},
      {{"-XX:GCPolicy=zgc", "-XX:ZOpportunisticAlpha=0.9"}, "zgc,,", 1},
      {{"-XX:GOGC=50", "-XX:OldTrigger=genshen"}, "go,,genshen", 0},
      {{"-XX:HeapSizing=cpu", "-XX:GCTimeRatio=9"}, "zgc,cpu,", 1},
      {{"-XX:GCTimeRatio=9"}, "zgc,g1,", 0},
      {{"-XX:GCTimeRatio=9", "-XX:G1CPUUsageShrinkThreshold=4"}, "zgc,g1-cpu,", 0},
      {{"-XX:HeapSizing=g1-cpu", "-XX:GCTimeRatio=9", "-XX:G1ShrinkAfter=full"}, "zgc,g1-cpu,", 1},
      {{"-XX:+UseZGC", "-XX:ZGCIntensity=8"}, "zgc,zgc-adaptive,", 0},
      {{"-XX:GCConserveMemory=7", "-XX:V8HeapGrowingMode=minimal"}, "datas,v8,", 0},
      {{"-XX:ShenandoahMinOldGenGrowthPercent=12.5"}, "zgc,,genshen", 0},
      {{"-XX:GCTimeRatio=9", "-XX:-G1ScaleWithHeapPauseTimeThreshold", "-XX:G1MinPausesOverThresholdForGrowth=10"},
       "zgc,g1,",
       0},
      {{"-XX:-G1UseAdaptiveIHOP", "-XX:InitiatingHeapOccupancyPercent=20", "-XX:GCTimeRatio=4",
        "-XX:MinHeapFreeRatio=20", "-XX:MaxHeapFreeRatio=60"},
       "zgc,g1,ihop",
       0},
  }));
  CAPTURE(arguments);
  const support::FreshFlags fresh;
  const support::Problems problems = give(arguments);
  CHECK(problems.errors.empty());
  CHECK(problems.warnings.size() == warnings);
  auto names = Selection::from_flags().names;
  CHECK(names[Role::policy] + ',' + names[Role::sizing] + ',' + names[Role::old_trigger] == chosen);
}

TEST_CASE("a choice that makes no sense is refused by name") {
  const auto [argument, message] = GENERATE(table<std::string, std::string>({
      {"-XX:GCPolicy=missing.lua", "missing.lua: No such file"},
      {"-XX:GCPolicy=opzgc", "Did you mean 'oppzgc'?"},
      {"-XX:HeapSizing=G1", "Did you mean 'g1'?"},
      {"-XX:OldTrigger=genshin", "Did you mean 'genshen'?"},
      {"-XX:GCPolicyArg=alpha", "expected NAME=VALUE"},
      {"-XX:GCPolicyArg=alpha=1", "no script has that parameter"},
      {"-XX:MinHeapFreeRatio=80", "must not exceed MaxHeapFreeRatio"},
      {"-XX:G1PeriodicGCIntervall=5", "Did you mean 'G1PeriodicGCInterval'?"},
  }));
  const support::FreshFlags fresh;
  const support::Problems problems = give({argument});
  REQUIRE(problems.errors.size() == 1);
  CHECK_THAT(problems.errors[0], Contains(message));
}

TEST_CASE("the heap's default sizes are shares of the machine's memory") {
  const auto [arguments, initial, max] = GENERATE(table<Arguments, Bytes, Bytes>({
      {{"-XX:MaxRAM=4g"}, 8_MiB, 1_GiB},
      {{"-XX:MaxRAM=4g", "-XX:MaxRAMPercentage=75", "-XX:InitialRAMPercentage=50"}, 2_GiB, 3_GiB},
      {{"-XX:MaxRAM=4g", "-XX:InitialRAMPercentage=50"}, 1_GiB, 1_GiB},
      {{"-XX:MaxRAM=400m"}, 8_MiB, 126_MiB},
      {{"-XX:MaxRAM=100m", "-XX:MinRAMPercentage=80"}, 8_MiB, 80_MiB},
  }));
  CAPTURE(arguments);
  const support::FreshFlags fresh;
  CHECK(give(arguments).errors.empty());
  CHECK(heap_config_from_flags().initial_heap == initial);
  CHECK(heap_config_from_flags().max_heap == max);
}
