// The arithmetic of the sizings, the old triggers and Go's pacer. Cases marked "from a log" are Temurin 25's.
#include "gc/director/policies/go.h"
#include "gc/director/sizings/cpu_target.h"
#include "gc/director/sizings/g1.h"
#include "gc/director/sizings/membalancer.h"
#include "gc/director/triggers/genshen.h"
#include "gc/director/triggers/ihop.h"
#include "gc/director/zgc/tenuring.h"
#include "tests/director/helpers.h"

using namespace gc::director;
using namespace gc::director::test;

namespace {

struct Growth {
  std::size_t at_cycle = 0;
  double mib = 0;
};

Growth first_growth(Bytes target, Bytes max_heap, const std::vector<double>& percents, double long_percent = 0,
                    const g1::Options& options = {}) {
  g1::Expansion expansion;
  for (std::size_t i = 0; i < percents.size(); ++i) {
    const Bytes growth = expansion.after_cycle(percents[i] / 100, long_percent / 100, target,
                                               {.initial_heap = 8_MiB, .max_heap = max_heap}, options);
    if (growth > 0_B) return {i + 1, growth.in_mib()};
  }
  return {};
}

Snapshot after_cycle(Generation generation, Bytes heap) {
  return {.event = Event::cycle_end,
          .event_generation = generation,
          .config = {.max_heap = heap},
          .soft_max_heap = heap,
          .target = heap};
}

}  // namespace

TEST_CASE("G1 grows after four costly cycles (from a log)") {
  const Growth small = first_growth(10_MiB, 512_MiB, {2.15, 6.86, 5.72, 18.68});
  CHECK(small.at_cycle == 4);
  CHECK(small.mib == near(9.56));
  CHECK(first_growth(40_MiB, 512_MiB, {11.38, 5.86, 3.95, 2.54}).mib == Approx(24.6).margin(0.05));
}

TEST_CASE("G1 grows after one costly cycle if the next ten are costly as a whole") {
  std::vector<double> percents(11, 6);
  percents[0] = 50;
  const Growth growth = first_growth(512_MiB, 1_GiB, percents, 10.4);
  CHECK(growth.at_cycle == 11);
  CHECK(growth.mib == near(36.04));
}

TEST_CASE("G1's scaled threshold grows a small heap that the proposed flags leave alone") {
  const std::vector<double> percents(100, 3);
  const Growth growth = first_growth(128_MiB, 1_GiB, percents, 3);
  CHECK(growth.at_cycle == 4);
  CHECK(growth.mib == near(25.6));
  CHECK(first_growth(128_MiB, 1_GiB, percents, 3, {.time_ratio = 9, .scale_threshold = false, .pauses_for_growth = 10})
            .at_cycle == 0);
  CHECK(first_growth(1_GiB, 1_GiB, {50, 50, 50, 50}).at_cycle == 0);
}

TEST_CASE("G1 keeps the free share between its two ratios") {
  const auto resized = [](Bytes target, Bytes occupied, const g1::Options& options = {}) {
    return g1::within_free_ratios(target, occupied, {.min_heap = 8_MiB, .max_heap = 1_GiB}, options).in_mib();
  };
  CHECK(resized(150_MiB, 100_MiB) == near(166.7));
  CHECK(resized(300_MiB, 100_MiB) == 300);
  CHECK(resized(512_MiB, 100_MiB) == near(333.3));
  CHECK(resized(125_MiB, 6_MiB) == near(20));  // from a log
  CHECK(resized(125_MiB, 0_MiB) == 8);
  CHECK(resized(512_MiB, 100_MiB, {.max_free = 1}) == 512);
}

TEST_CASE("G1 shrinks in whole pages, says so, and uncommits at once") {
  const auto [mode, is_full, shrinks] =
      GENERATE(table<std::string, bool, bool>({{"major", false, true}, {"full", false, false}, {"full", true, true}}));
  const support::FreshFlags fresh;
  give({"-XX:G1ShrinkAfter=" + mode});
  const auto sizing = find_policy(Role::sizing, "g1")->make();
  sizing->decide({});
  Snapshot s = after_cycle(Generation::old, 1_GiB);
  s.target = s.committed = 512_MiB;
  s.used = 110_MiB;
  s.eden = 10_MiB;
  s.old.last_cycle.is_full = is_full;

  const Decision decision = sizing->decide(s);
  CHECK(decision.target == (shrinks ? 334_MiB : 512_MiB));
  if (!shrinks) return;
  CHECK(decision.uncommit == 178_MiB);
  CHECK(decision.sizing_notes == Arguments{"Shrink the heap. requested shrinking amount: 187345579B aligned shrinking "
                                           "amount: 186646528B attempted shrinking amount: 186646528B"});
}

TEST_CASE("G1 collects periodically when idle, unless the machine is loaded") {
  const auto fires = [](Seconds idle, double load) {
    Snapshot s{.young = {.since = idle}, .old = {.since = 1h}, .machine = {.load_average = load}};
    return g1::periodic(s, {.periodic_interval = 500ms, .periodic_load_limit = 1}).fires;
  };
  CHECK_FALSE(fires(400ms, 0.5));
  CHECK(fires(600ms, 0.5));
  CHECK_FALSE(fires(600ms, 1.5));
}

TEST_CASE("IHOP is a share of the target, or what leaves time to mark") {
  const Snapshot s{.config = {.max_heap = 1_GiB}, .target = 512_MiB};
  CHECK(ihop::static_threshold(s, {}).in_mib() == near(230.4));
  CHECK(ihop::adaptive_threshold(s, 2s, 20 * kMiB, 100_MiB, {}).in_mib() == near(346.4));
  CHECK(ihop::adaptive_threshold(s, 60s, 20 * kMiB, 100_MiB, {}) == 0_B);
  CHECK(ihop::predict({.count = 3, .mean = 10}, {}) == 15);
  CHECK(ihop::predict({.count = 5, .mean = 10, .variance = 16}, {}) == 12);
}

TEST_CASE("IHOP is tried after young cycles and for large objects") {
  const auto trigger = find_policy(Role::old_trigger, "ihop")->make();
  Snapshot s = after_cycle(Generation::young, 100_MiB);
  s.old.used = 40_MiB;
  CHECK(trigger->decide(s).collect == Collection::none);
  s.event = Event::large_allocation;
  s.request = 10_MiB;
  CHECK(trigger->decide(s).collect == Collection::major);
  s.event = Event::tick;
  CHECK(trigger->decide(s).collect == Collection::none);
}

TEST_CASE("GenShen's threshold in its three versions") {
  const auto [growth, remaining, expected] = GENERATE(table<double, double, std::vector<double>>({
      {0.125, 0, {112.5, 675, 1012.5}},
      {0.5, 0.25, {150, 700, 925}},
      {0.5, 0.35, {150, 740, 935}},
  }));
  const Bytes live[] = {100_MiB, 600_MiB, 900_MiB};
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK(genshen::threshold(live[i], 1000_MiB, growth, remaining).in_mib() == near(expected[i]));
  CHECK(genshen::threshold(1200_MiB, 1000_MiB, 0.5, 0.25) == 1000_MiB);
}

TEST_CASE("GenShen as merged ignores more of the heap for longer, and yields to single flags") {
  const support::FreshFlags fresh;
  give({"-XX:GenShenThresholds=merged"});
  const auto after_young = [](Bytes old_used, int young_cycles) {
    Snapshot s = after_cycle(Generation::young, 1000_MiB);
    s.old.used = old_used;
    s.minors_since_major = young_cycles;
    return find_policy(Role::old_trigger, "genshen")->make()->decide(s).reasons.at(0);
  };
  CHECK(after_young(0_B, 1).operand("threshold_mb") == near(240));
  CHECK_FALSE(after_young(399_MiB, 99).fires);
  CHECK(after_young(399_MiB, 100).fires);
  CHECK(after_young(401_MiB, 1).fires);
  give({"-XX:ShenandoahInitialOldLivePercent=60"});
  CHECK(after_young(0_B, 1).operand("threshold_mb") == near(740));
}

TEST_CASE("GenShen as in JDK 25") {
  const support::FreshFlags fresh;
  give({"-XX:GenShenThresholds=jdk25"});
  const auto trigger = find_policy(Role::old_trigger, "genshen")->make();
  const auto after_young = [&](Bytes heap, Bytes old_used, int young_cycles = 1) {
    Snapshot s = after_cycle(Generation::young, heap);
    s.old.used = old_used;
    s.minors_since_major = young_cycles;
    return trigger->decide(s).reasons.at(0);
  };
  const auto mark = [&](Bytes live, const std::string& cause = "Old Growth") {
    Snapshot s = after_cycle(Generation::old, 1000_MiB);
    s.old.last_mark.live = live;
    s.old.last_cycle.cause = cause;
    trigger->decide(s);
    return after_young(1000_MiB, 0_B).operand("threshold_mb");
  };

  SECTION("starts from a guess (from a log)") {
    CHECK(after_young(128_MiB, 19_MiB).operand("live_mb") == 8);
    CHECK(after_young(128_MiB, 19_MiB).fires);
    CHECK_FALSE(after_young(128_MiB, 12_MiB).fires);
  }
  SECTION("halves the growth down to its minimum, and ignores a small old generation for a while") {
    CHECK(mark(40_MiB, "Warmup") == 93.75);
    CHECK(mark(40_MiB) == 50);
    CHECK(mark(40_MiB) == 45);
    CHECK(mark(40_MiB) == 45);
    CHECK_FALSE(after_young(1000_MiB, 60_MiB, 49).fires);
    CHECK(after_young(1000_MiB, 60_MiB, 50).fires);
    CHECK(mark(0_MiB) == 93.75);
  }
}

TEST_CASE("MemBalancer's room goes with a square root") {
  CHECK(membalancer::heap_limit(100_MiB, 1, 100).in_mib() == near(156.4));
  CHECK(membalancer::heap_limit(100_MiB, 4, 100).in_mib() == near(212.8));
  CHECK(membalancer::heap_limit(100_MiB, 0, 100) == 102_MiB);
}

TEST_CASE("CPU control moves the target by a sigmoid of its error") {
  CHECK(256 * cpu_target::adjustment(0.15) == near(265.6));
  CHECK(256 * cpu_target::adjustment(-0.1) == near(249.6));
}

TEST_CASE("Go's pacer leaves a runway, within bounds") {
  CHECK(go::heap_goal(100_MiB, 1) == 200_MiB);
  CHECK(go::heap_goal(1_MiB, 1) == 4_MiB);
  CHECK(go::trigger_point(100_MiB, 200_MiB, 100_MiB, 0.05).in_mib() == near(185));
  CHECK(go::trigger_point(100_MiB, 200_MiB, 100_MiB, 0.2).in_mib() == near(170));
  CHECK(go::trigger_point(100_MiB, 200_MiB, 100_MiB, 0).in_mib() == near(195));
}

TEST_CASE("the initial tenuring threshold holds until objects can have reached it") {
  const zgc::Options options{.initial_tenuring_threshold = 3};
  CHECK(zgc::given_tenuring_threshold({.young = {.cycles_finished = 3}}, options) == 3);
  CHECK_FALSE(zgc::given_tenuring_threshold({.young = {.cycles_finished = 4}}, options).has_value());
}
