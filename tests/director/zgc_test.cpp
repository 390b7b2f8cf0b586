// The arithmetic of ZGC's rules. Cases marked "from a log" are rows of Temurin 25's -Xlog:gc+director=debug.

#include "gc/director/allocation_rate.h"
#include "gc/director/zgc/deadline.h"
#include "gc/director/zgc/relocation_set.h"
#include "gc/director/zgc/rules.h"
#include "gc/director/zgc/tenuring.h"
#include "gc/director/zgc/uncommit.h"
#include "gc/director/zgc/workers.h"
#include "tests/director/helpers.h"

using namespace gc::director;
using namespace gc::director::test;
using namespace gc::director::zgc;

namespace {

DecayingSeries steady(double value) { return {.count = 3, .mean = value}; }

/// A warm 256 MiB heap with 4 workers, and so 16 MiB of headroom.
Snapshot warm_heap() {
  Snapshot s{.config = {16, 4, 4, 4, 0_B, 0_B, 256_MiB}, .target = 256_MiB, .warmup_majors = 3};
  s.young.used = 100_MiB;
  s.young.serial_time = steady(0.01);
  s.young.parallel_time = steady(0.2);
  s.allocation_rate = {.average = 100 * kMiB, .deviation = 10 * kMiB, .predicted = 100 * kMiB};
  return s;
}

Snapshot with_free(Bytes free) {
  Snapshot s = warm_heap();
  s.used = s.target - s.config.headroom() - free;
  return s;
}

void set_yield(GenerationSnapshot& generation, double cost, double reclaimed_mib) {
  generation.serial_time = steady(0);
  generation.parallel_time = steady(cost);
  generation.reclaimed = steady(reclaimed_mib * kMiB);
}

}  // namespace

TEST_CASE("defaults follow the machine and the heap") {
  CHECK(default_concurrent_workers(2, 8_GiB) == 1);
  CHECK(default_concurrent_workers(17, 8_GiB) == 5);
  CHECK(default_concurrent_workers(16, 256_MiB) == 2);
  CHECK(default_concurrent_workers(16, 8_MiB) == 1);
  CHECK(default_soft_max_heap(1000_MiB, true) == 1000_MiB);
  CHECK(default_soft_max_heap(1000_MiB, false) == 900_MiB);
  CHECK(HeapConfig{.max_heap = 100_MiB}.headroom() == 2_MiB);
  CHECK(HeapConfig{.max_heap = 8_GiB}.headroom() == 34_MiB);
  CHECK(warm_heap().config.headroom() == 16_MiB);
}

TEST_CASE("a decaying series leans on its latest sample") {
  DecayingSeries series;
  series.add(10);
  CHECK(series.bound() == 10);
  series.add(20);
  CHECK(series.mean == near(17));
  CHECK(series.bound() == near(32.079));
  series.add(10);
  CHECK(series.mean == near(12.1));
  CHECK(series.bound() == near(25.503));
}

TEST_CASE("rates are summarised by mean, deviation and trend") {
  const AllocationRate rate = summarise_rates(std::vector<double>{100, 110, 130});
  CHECK(rate.average == near(113.33));
  CHECK(rate.deviation == near(12.47));
  CHECK(rate.predicted == near(143.33));
  CHECK(summarise_rates(std::vector<double>{42}).predicted == 42);
}

TEST_CASE("the allocation rate is sampled each 128th of the heap, and forgets") {
  AllocationRateSampler sampler;
  CHECK_FALSE(sampler.add(1s, 2_MiB, 300_MiB));
  CHECK(sampler.add(2s, 2_MiB, 300_MiB));
  CHECK(sampler.rate().average == near(2 * kMiB));
  for (int i = 1; i <= 200; ++i) sampler.add(2s + i * 100ms, 4_MiB, 300_MiB);
  CHECK(sampler.rate().average == near(40 * kMiB));
}

TEST_CASE("timers fire once their interval has passed") {
  const auto [since, interval, fires] =
      GENERATE(table<double, double, bool>({{4.99, 5, false}, {5, 5, true}, {5, -1, false}, {5, 0, false}}));
  Snapshot s = warm_heap();
  s.young.since = s.old.since = Seconds(since);
  CHECK(major_timer(s, {.major_interval = Seconds(interval)}).fires == fires);
  CHECK(minor_timer(s, {.minor_interval = Seconds(interval)}).fires == fires);
}

TEST_CASE("warm-up fires at each tenth of the heap (from a log)") {
  const auto [finished, used] = GENERATE(table<int, Bytes>({{0, 26_MiB}, {1, 52_MiB}, {2, 78_MiB}}));
  Snapshot s = warm_heap();
  s.warmup_majors = finished;
  s.used = used - kPageSize;
  CHECK_FALSE(major_warmup(s).fires);
  s.used = used;
  CHECK(major_warmup(s).fires);
  s.warmup_majors = 3;
  s.used = 200_MiB;
  CHECK_FALSE(major_warmup(s).fires);
}

TEST_CASE("a proactive major needs both growth and rest") {
  const auto [name, since, grown, fires] = GENERATE(table<std::string, double, Bytes, bool>({
      {"too soon (from a log)", 1.883, 100_MiB, false},
      {"too little growth", 4, 20_MiB, false},
      {"both", 4, 26_MiB, true},
      {"five quiet minutes", 300, 0_MiB, true},
  }));
  CAPTURE(name);
  Snapshot s = warm_heap();
  set_yield(s.young, 0.048, 1);
  set_yield(s.old, 0.020, 1);
  s.old.since = Seconds(since);
  s.old.last_cycle.heap_used_at_end = 50_MiB;
  s.used = 50_MiB + grown;
  CHECK(major_proactive(s).operand("rest_s") == near(3.33));
  CHECK(major_proactive(s).fires == fires);
}

TEST_CASE("high usage fires in the last twentieth (from a log)") {
  Snapshot s = warm_heap();
  s.used = 208_MiB;
  CHECK_FALSE(minor_high_usage(s).fires);
  s.used = 228_MiB;
  CHECK(minor_high_usage(s).fires);
  s.young.used = 12_MiB;
  CHECK_FALSE(minor_high_usage(s).fires);
}

TEST_CASE("a minor is upgraded when a major pays better") {
  const auto [name, young_reclaimed, old_reclaimed, minors, fires] =
      GENERATE(table<std::string, double, double, int, bool>({
          {"old garbage has not cost enough (from a log)", 100, 0, 2, false},
          {"old garbage has cost a cycle (from a log)", 100, 0, 3, true},
          {"old bytes are dearer", 100, 30, 0, false},
          {"old bytes are cheaper", 100, 50, 0, true},
          {"minors free nothing", 0, 0, 1, true},
          {"nothing frees anything, straight after a major", 0, 0, 0, false},
      }));
  CAPTURE(name);
  Snapshot s = warm_heap();
  set_yield(s.young, 0.05, young_reclaimed);
  set_yield(s.old, 0.02, old_reclaimed);
  s.old.used = 58_MiB;
  s.old.last_mark.live = 40_MiB;
  s.minors_since_major = minors;
  if (young_reclaimed > 0) CHECK(upgrade_to_major(s).operand("extra_per_minor_s") == near(0.009));
  CHECK(upgrade_to_major(s).fires == fires);
  s.warmup_majors = 0;
  CHECK_FALSE(upgrade_to_major(s).fires);
}

TEST_CASE("a minor is upgraded when the heap is full of old objects") {
  Snapshot s = with_free(2_MiB);
  CHECK_FALSE(upgrade_to_major(s).fires);
  s.young.used = 2_MiB;
  CHECK(upgrade_to_major(s).fires);
}

TEST_CASE("the allocation rate rule starts a cycle at the last moment") {
  const auto [hard, free, last_workers, time_left, workers, duration, fires] =
      GENERATE(table<bool, Bytes, double, double, int, double, bool>({
          {false, 200_MiB, 1, 1.8182, 1, 0.21, false},
          {false, 24_MiB, 1, 0.2182, 1, 0.21, true},
          {false, 20_MiB, 1, 0.1818, 2, 0.11, false},
          {true, 55_MiB, 1, 0.2147, 1, 0.21, true},
          {false, 30_MiB, 3, 0.2727, 2, 0.11, false},
      }));
  CAPTURE(free.in_mib());
  Snapshot s = with_free(free);
  s.young.last_workers = last_workers;
  s.young.since = 100ms;
  const Deadline deadline = hard ? hard_deadline(s, {}) : soft_deadline(s);
  CHECK(deadline.verdict.operand("rate_mb_s") == near(hard ? 232.9 : 100));
  CHECK(deadline.verdict.operand("time_left_s") == near(time_left));
  CHECK(deadline.verdict.operand("duration_s") == near(duration));
  CHECK(deadline.workers == workers);
  CHECK(deadline.verdict.fires == fires);
}

TEST_CASE("the allocation rate rule with static workers") {
  const auto [free, time_left, fires] =
      GENERATE(table<Bytes, double, bool>({{20_MiB, 0.0859, false}, {13_MiB, 0.0558, true}}));
  const Verdict verdict = static_deadline(with_free(free), {});
  CHECK(verdict.operand("time_left_s") == near(time_left));
  CHECK(verdict.operand("duration_s") == near(0.06));
  CHECK(verdict.fires == fires);
  CHECK(decide(with_free(free), {.proactive = false, .dynamic_workers = false}).cause ==
        (fires ? "Allocation Rate" : ""));
}

TEST_CASE("the hard deadline comes before the soft one (from a log)") {
  Snapshot s = with_free(30_MiB);
  s.config.young_workers = 1;
  s.allocation_rate = {.average = 281.4 * kMiB, .deviation = 6.2 * kMiB, .predicted = 279.7 * kMiB};
  set_yield(s.young, 0.048, 1);
  const Verdict soft = soft_deadline(s).verdict;
  const Verdict hard = hard_deadline(s, {}).verdict;
  CHECK(soft.operand("time_left_s") == Approx(0.104).margin(0.0005));
  CHECK_FALSE(soft.fires);
  CHECK(hard.operand("rate_mb_s") == near(583.2));
  CHECK(hard.operand("time_left_s") == Approx(0.050).margin(0.0005));
  CHECK(hard.fires);
}

TEST_CASE("rules are tried in order, and only for a generation that is free") {
  Snapshot s = with_free(0_MiB);
  s.young.since = s.old.since = 100s;
  Options options{.minor_interval = 1s, .major_interval = 1s};
  const auto outcome = [&] {
    const Decision decision = decide(s, options);
    return std::pair(decision.collect, decision.cause);
  };
  const auto major = [](std::string cause) { return std::pair(Collection::major, cause); };
  const auto minor = [](std::string cause) { return std::pair(Collection::minor, cause); };

  CHECK(outcome() == major("Timer"));
  options.major_interval = -1s;
  CHECK(outcome() == major("Proactive"));
  options.proactive = false;
  CHECK(outcome() == minor("Timer"));
  options.minor_interval = -1s;
  CHECK(outcome() == minor("Allocation Rate"));

  SECTION("warm-up") {
    s.warmup_majors = 2;
    CHECK(outcome() == major("Warmup"));
  }
  SECTION("a thread waits for the old generation") {
    s.stalled_for_old = true;
    CHECK(outcome() == minor("High Usage"));
  }
  SECTION("upgrade, unless a major runs") {
    s.minors_since_major = 1;
    CHECK(outcome() == major("Allocation Rate"));
    s.major_busy = s.old.running = true;
    CHECK(outcome() == minor("Allocation Rate"));
  }
  SECTION("nothing starts") {
    SECTION("a minor runs") { s.minor_busy = true; }
    SECTION("a major is in its young part") { s.major_busy = true; }
    SECTION("the young generation is small") { s.young.used = 2_MiB; }
    SECTION("only timers may") { options.timers_only = true; }
    CHECK(outcome().first == Collection::none);
  }
}

TEST_CASE("workers are shared by what each generation frees") {
  const auto [collection, old_runs, young, ratio, expected] = GENERATE(table<Collection, bool, int, double, Workers>({
      {Collection::major, false, 2, 0.25, {2, 1}},
      {Collection::major, false, 2, 3, {3, 3}},
      {Collection::minor, true, 4, 1, {2, 2}},
      {Collection::minor, false, 4, 1, {4, 4}},
  }));
  CAPTURE(young, ratio);
  Snapshot s = warm_heap();
  set_yield(s.young, 1, 100);
  set_yield(s.old, 1, 100 * ratio);
  s.old.running = old_runs;
  CHECK(share_workers(s, young, collection) == expected);

  s.young.active_workers = 4;
  s.old.active_workers = 3;
  CHECK(share_workers(s, young, collection) == Workers{4, 3});
  s.threads_stalled = 1;
  CHECK(share_workers(s, young, collection) == Workers{4, 4});
}

TEST_CASE("a cycle takes all workers until the series are warm, or if they are static") {
  Snapshot s = with_free(200_MiB);
  CHECK(starting_workers(s, {}, Collection::minor).young == 1);
  CHECK(starting_workers(s, {.dynamic_workers = false}, Collection::minor) == Workers{4, 4});
  s.warmup_majors = 0;
  CHECK(starting_workers(s, {}, Collection::minor).young == 4);
}

TEST_CASE("a late cycle gets twice its shortfall in workers") {
  Snapshot s = with_free(12_MiB);
  s.young.running = true;
  s.young.active_workers = 1;
  s.young.work_so_far = {.parallel = 10ms};
  REQUIRE(semi_hard_deadline(s).workers == 2);
  CHECK(resized_workers(s, {}).value_or(Workers{}).young == 3);
  s.young.work_so_far = {.parallel = 190ms};
  CHECK_FALSE(resized_workers(s, {}).has_value());
}

TEST_CASE("small heaps allow fewer ages (from a log)") {
  CHECK(default_max_tenuring_threshold({.max_heap = 32_MiB}) == 4);
  CHECK(default_max_tenuring_threshold({.max_heap = 256_MiB}) == 7);
  CHECK(default_max_tenuring_threshold({.max_heap = 1024_MiB}) == 8);
  CHECK(default_max_tenuring_threshold({.max_heap = 8_GiB}) == 15);
}

TEST_CASE("the tenuring threshold follows survival and room") {
  const auto [mark, threshold] = GENERATE(table<MarkResult, int>({
      {{.garbage = 100_MiB, .live_by_age = {8_MiB, 4_MiB, 2_MiB, 1_MiB}}, 4},
      {{.garbage = 100_MiB, .live_by_age = {16_MiB, 16_MiB, 16_MiB, 16_MiB}}, 2},
      {{.allocated_during_marking = 10_MiB, .live_by_age = {32_MiB, 32_MiB, 32_MiB}}, 1},
      {{.garbage = 100_MiB}, 0},
  }));
  Snapshot s{.config = {.max_heap = 256_MiB}, .target = 256_MiB};
  s.young.last_mark = mark;
  CHECK(tenuring_threshold(s, {}) == threshold);
  CHECK(tenuring_threshold(s, {.max_tenuring_threshold = 1}) == std::min(threshold, 1));
  CHECK(tenuring_threshold(s, {.tenuring_threshold = 9}) == 9);
}

TEST_CASE("pages move only while that frees enough") {
  const auto moved = [](std::initializer_list<double> live_shares, double limit) {
    std::vector<Bytes> live;
    for (const double share : live_shares) live.push_back(kPageSize.scaled(share));
    return pages_worth_moving(live, limit);
  };
  CHECK(moved({.1, .2, .3, .7, .9}, 0.25) == 3);
  CHECK(moved({.6, .6, .6, .6}, 0.25) == 0);
  CHECK(moved({.6, .6, .6, .6}, 0.05) == 4);
  CHECK(moved({}, 0.25) == 0);
}

TEST_CASE("uncommit keeps a tenth of the unused memory, and the minimum heap") {
  CHECK(uncommit_amount(100_MiB, 128_MiB, 8_MiB) == 90_MiB);
  CHECK(uncommit_amount(100_MiB, 128_MiB, 64_MiB) == 64_MiB);
}

TEST_CASE("uncommit waits one period and is spread over the next") {
  Snapshot s{.config = {.min_heap = 8_MiB, .max_heap = 256_MiB}, .used = 28_MiB, .committed = 128_MiB};
  Uncommitter uncommitter(100s);
  const auto committed_at = [&](Seconds end) {
    for (; s.now < end; s.now += 1s) s.committed -= uncommitter.due(s);
    return s.committed.in_mib();
  };
  CHECK(committed_at(100s) == 128);
  CHECK(committed_at(150s) == 82);
  SECTION("undisturbed") { CHECK(committed_at(200s) == 38); }
  SECTION("a commit cancels it") {
    s.last_commit = s.now;
    CHECK(committed_at(250s) == 82);
    CHECK(committed_at(260s) < 82);
  }
}
