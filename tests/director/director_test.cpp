// Opportunistic ZGC, the choice of policy, and whole policies under a simulated load.
#include "gc/director/director.h"

#include <catch2/catch.hpp>

#include "gc/director/policies/oppzgc.h"
#include "support/vm_options.h"
#include "tests/director/heap_model.h"

using namespace gc::director;
using namespace gc::director::test;
using Catch::Contains;

namespace {

const HeapConfig kConfig{
    .processors = 8, .concurrent_workers = 2, .young_workers = 2, .old_workers = 2, .max_heap = 1_GiB};

support::Problems apply(const std::vector<std::string>& arguments) {
  support::VmOptions options;
  for (const std::string& argument : arguments) REQUIRE(options.consume(argument));
  support::Problems problems = options.problems();
  support::run_flag_checks(problems);
  return problems;
}

struct Always final : Policy {
  explicit Always(Decision decision) : decision(std::move(decision)) {}
  Decision decide(const Snapshot&) override { return decision; }
  Decision decision;
};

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
  const auto policy = find_policy("oppzgc")->make();
  Snapshot s{.now = 1s, .config = kConfig, .soft_max_heap = 1_GiB, .idle_cores = 4};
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
  const auto policy = find_policy("oppzgc")->make();
  const auto growth_after = [&](std::string cause, Bytes used_at_end) {
    Snapshot s{.event = Event::cycle_end, .config = kConfig, .soft_max_heap = 1_GiB};
    s.young.used = 50_MiB;
    s.young.last_cycle = {.cause = std::move(cause), .used_at_end = used_at_end, .result = {.reclaimed = 500_MiB}};
    return policy->decide(s).reasons.back().operand("growth_mb");
  };
  CHECK(growth_after("Opportunistic", 20_MiB) == 30);
  CHECK(growth_after("Timer", 40_MiB) == 30);
  CHECK(growth_after("Timer", 10_MiB) == 40);
}

TEST_CASE("idle cores are measured over the last window") {
  IdleCores idle(4, 20ms);
  CHECK(idle.update(0ms, 0ms) == 0);
  CHECK(idle.update(11ms, 11ms) == 0);
  CHECK(idle.update(22ms, 22ms) == Approx(3));
  CHECK(idle.update(33ms, 55ms) == Approx(2));
  CHECK(idle.update(44ms, 155ms) == 0);
}

TEST_CASE("statistics follow the cycles") {
  Statistics statistics(kConfig, 1_GiB, 20ms);
  Reading reading{.soft_max_heap = 1_GiB};
  const auto cycle = [&](Generation generation, Collection collection, std::string cause) {
    statistics.cycle_started({generation, collection, std::move(cause), 2}, reading);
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
  Director director(kConfig, 1_GiB, std::make_unique<Always>(greedy));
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

TEST_CASE("flags choose the policy") {
  const auto [arguments, policy, warnings] = GENERATE(table<std::vector<std::string>, std::string, std::size_t>({
      {{}, "oppzgc", 0},
      {{"-XX:GCPolicy=zgc"}, "zgc", 0},
      {{"-XX:+UseZGC"}, "zgc", 0},
      {{"-XX:+UseZGC", "-XX:GCPolicy=auto"}, "oppzgc", 0},
      {{"-XX:+UseZGC", "-XX:ZOpportunisticAlpha=0.9"}, "oppzgc", 0},
      {{"-XX:GCPolicy=zgc", "-XX:ZOpportunisticAlpha=0.9"}, "zgc", 1},
  }));
  CAPTURE(arguments);
  const support::FreshFlags fresh;
  const support::Problems problems = apply(arguments);
  CHECK(problems.errors.empty());
  CHECK(problems.warnings.size() == warnings);
  CHECK(selected_policy().name == policy);
}

TEST_CASE("a policy that does not exist is refused by name") {
  const auto [name, message] = GENERATE(table<std::string, std::string>({
      {"go", "'go' is not available"},
      {"mine.lua", "Lua policies are not available"},
      {"opzgc", "Did you mean 'oppzgc'?"},
  }));
  const support::FreshFlags fresh;
  const support::Problems problems = apply({"-XX:GCPolicy=" + name});
  REQUIRE(problems.errors.size() == 1);
  CHECK_THAT(problems.errors[0], Contains(name) && Contains(message));
}

TEST_CASE("zgc settles into a steady rhythm without stalling, also after a step in load") {
  const support::FreshFlags fresh;
  apply({"-XX:-ZProactive"});
  HeapModel heap(512_MiB, "zgc");
  heap.run({.old_live = 40_MiB}, 10s);
  CHECK(heap.count("Warmup") == 2 * Snapshot::kWarmupMajors);

  for (const Bytes rate : {200_MiB, 350_MiB}) {
    heap.run({.allocation_per_second = rate, .old_live = 40_MiB}, 20s);
    CHECK(heap.stalls == 0);
    CHECK(heap.peak_used > 450_MiB);
    REQUIRE(heap.cycles.size() >= 8);
    const auto last = heap.cycles.rbegin();
    CHECK(last[0].reclaimed.in_mib() == Approx(last[1].reclaimed.in_mib()).epsilon(0.02));
  }
}

TEST_CASE("oppzgc below alpha 1 settles at a / (1 - alpha)") {
  const support::FreshFlags fresh;
  apply({"-XX:ZOpportunisticAlpha=0.9"});
  HeapModel heap(8_GiB, "oppzgc");
  heap.run({}, 30s);
  // a is the 4 MiB allocated during a cycle, plus up to 2 MiB while the next tick is awaited.
  CHECK(heap.cycles.back().reclaimed.in_mib() == Approx(50).margin(10.1));
  CHECK(heap.peak_used.in_mib() <= 66);
  CHECK(heap.count("Opportunistic") == static_cast<int>(heap.cycles.size()));
}

TEST_CASE("oppzgc at alpha 1 creeps upward, far below zgc") {
  HeapModel heap(8_GiB, "oppzgc");
  heap.run({}, 20s);
  for (std::size_t i = 1; i < heap.cycles.size(); ++i) {
    const double step = (heap.cycles[i].reclaimed - heap.cycles[i - 1].reclaimed).in_mib();
    CHECK(step == Approx(5).margin(1.01));
  }
  HeapModel stock(8_GiB, "zgc");
  stock.run({}, 20s);
  CHECK(heap.peak_used / stock.peak_used < 0.2);
}

TEST_CASE("with the processors saturated, oppzgc is zgc") {
  HeapModel heap(1_GiB, "oppzgc");
  HeapModel stock(1_GiB, "zgc");
  heap.run({.busy_cores = 4}, 20s);
  stock.run({.busy_cores = 4}, 20s);
  CHECK(heap.count("Opportunistic") == 0);
  CHECK(heap.cycles.size() == stock.cycles.size());
  CHECK(heap.peak_used == stock.peak_used);

  heap.run({.busy_cores = 1}, 5s);
  CHECK(heap.count("Opportunistic") > 0);
}
