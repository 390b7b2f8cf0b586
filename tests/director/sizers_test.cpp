// ZGC's adaptive sizing, G1's by CPU usage, V8's, and DATAS: their arithmetic, and then each in a closed loop.
#include "gc/director/policies/datas.h"
#include "gc/director/sizings/g1_cpu.h"
#include "gc/director/sizings/v8.h"
#include "gc/director/sizings/zgc_adaptive.h"
#include "tests/director/helpers.h"

using namespace gc::director;
using namespace gc::director::test;

namespace {

const model::Load kSteadyService{
    .allocation_per_second = 300_MiB, .window = 2_MiB, .long_lived = 150_MiB, .turnover = 0.02, .busy_cores = 1};

Bytes megabytes(double count) { return (1_B).scaled(count * 1e6); }

/// The second half of a minute.
model::Outcome service_under(const Arguments& arguments, const std::optional<model::Machine>& machine = {}) {
  const support::FreshFlags fresh;
  model::HeapModel heap = heap_under(arguments, 4_GiB);
  if (machine) heap.set_machine(*machine);
  heap.run(kSteadyService, 30s);
  const model::Outcome outcome = heap.run(kSteadyService, 30s);
  CHECK(outcome.stalled == 0s);
  return outcome;
}

}  // namespace

TEST_CASE("zgc-adaptive: memory pressure") {
  const auto [available, pressure] =
      GENERATE(table<double, double>({{0.9, 1}, {0.2, 1}, {0.14, 2}, {0.08, 5}, {0.05, 25}}));
  CHECK(zgc_adaptive::memory_pressure(5, available) == near(pressure));
}

TEST_CASE("zgc-adaptive: intensity and goals") {
  using namespace zgc_adaptive;
  CHECK(goals(5, {}).cpu_share == near(0.125));
  CHECK(goals(5, {}).interval.count() == near(1));
  CHECK(goals(5, {.available = 0.125, .resident = 0.475}).interval.count() == near(0.25));

  const Surroundings saturated{.of_busy_cpu = 1, .load = 1, .processors = 16};
  CHECK(intensity(5, saturated) == near(2));
  CHECK(goals(2, saturated).cpu_share == near(0.05));
  CHECK(goals(2, saturated).interval.count() == near(2.5));
  CHECK(intensity(5, {.processors = 16}) == near(5));
  // One server at 5%: a task waits with that chance, which counts as certain.
  CHECK(intensity(5, {.processors = 1}) == near(5 / std::sqrt(1 + 1 / 0.95)));
  // When memory is scarce, a busy machine no longer excuses a large heap.
  CHECK(intensity(5, {.available = 0.08, .of_busy_cpu = 1, .load = 1, .processors = 16}) == near(25));
}

TEST_CASE("zgc-adaptive: the next target") {
  using namespace zgc_adaptive;
  const auto next = [](const zgc_adaptive::Costs& costs, double warmth = 1, Limits limits = {0_B, 8000_MiB, 7000_MiB}) {
    return next_target(1000_MiB, costs, {0.125, 1s}, warmth, limits).in_mib();
  };
  CHECK(next({0.1, 0.1, 0.2s}) == near(1190));
  CHECK(next({0.025, 0.025, 2s}) == near(995));
  CHECK(next({0.5, 0.025, 2s}) == 1000);  // the two shares disagree
  CHECK(next({0.1, 0.1, 0.2s}, 0) == near(1800));
  CHECK(next({0.1, 0.1, 0.2s}, 1, {0_B, 1100_MiB, 100_MiB}) == near(1019));
  CHECK(next({0.025, 0.025, 2s}, 1, {1200_MiB, 8000_MiB, 7000_MiB}) == 1200);
}

TEST_CASE("g1-cpu: growing and shrinking") {
  g1_cpu::Deviation deviation({});
  // The first cycle at which the target changes, and by how much. The wanted share is 4%.
  const auto first_change = [&](double short_share, double long_share) {
    for (int cycle = 1; cycle <= 30; ++cycle)
      if (const Bytes next = deviation.after_cycle(short_share, long_share, 1000_MiB, 400_MiB, 2000_MiB);
          next != 1000_MiB)
        return std::pair(cycle, std::round(10 * (next.in_mib() - 1000)) / 10);
    return std::pair(0, 0.0);
  };
  SECTION("the counter starts at 3, and then at 0") {
    CHECK(first_change(0.08, 0.08).first == 1);
    CHECK(first_change(0.08, 0.08) == std::pair(4, 220.0));
  }
  SECTION("a review shrinks, and then the counter does") {
    CHECK(first_change(0.02, 0.02) == std::pair(10, -28.5));
    CHECK(first_change(0.02, 0.02) == std::pair(8, -28.5));
  }
  SECTION("a review grows") { CHECK(first_change(0.04, 0.08) == std::pair(10, 220.0)); }
  SECTION("an uneventful review halves the counter") { CHECK(first_change(0.02, 0.04).first == 15); }
  SECTION("within the band nothing changes") { CHECK(first_change(0.049, 0.031).first == 0); }
}

TEST_CASE("v8: the next limit") {
  const auto limit = [](double speed_ratio, Bytes max_heap = 4096_MiB) {
    return v8::next_limit(100_MiB, v8::growing_factor(speed_ratio, v8::most_growth(max_heap)), 16_MiB, max_heap)
        .in_mib();
  };
  CHECK(limit(100) == near(163.8));
  CHECK(limit(40) == near(416));
  CHECK(limit(0) == near(416));
  CHECK(limit(1e6) == near(126));
  CHECK(limit(40, 1152_MiB) == near(181));
  CHECK(limit(40, 160_MiB) == near(130));
  CHECK(v8::next_limit(10_MiB, 1.1, 16_MiB, 1_GiB) == 34_MiB);
}

TEST_CASE("datas: growth, ceiling and budget") {
  CHECK(datas::growth(0, 20, 40) == 20);
  CHECK(datas::growth(0.01, 20, 40) == near(24.75));
  CHECK(datas::growth(0.03, 20, 40) == 40);
  CHECK(datas::ceiling(megabytes(1), 5) == megabytes(10));
  CHECK(datas::ceiling(megabytes(100), 5) == megabytes(150));
  CHECK(datas::ceiling(megabytes(100'000), 5) == megabytes(10'000));

  const auto budget = [](Bytes for_survivors, double cost) {
    return datas::eden_budget(for_survivors, 100_MiB, 97_MiB, cost).in_mib();
  };
  CHECK(budget(50_MiB, 1) == 50);
  CHECK(budget(50_MiB, 3) == near(98));
  CHECK(budget(50_MiB, 5) == 50);
  CHECK(budget(500_MiB, 3) == 100);
}

TEST_CASE("each of these keeps up with a service, and its flag trades memory for CPU time") {
  const auto [choice, thrifty] = GENERATE(table<std::string, std::string>({
      {"-XX:HeapSizing=zgc-adaptive", "-XX:ZGCIntensity=20"},
      {"-XX:HeapSizing=g1-cpu", "-XX:GCTimeRatio=4"},
      {"-XX:HeapSizing=v8", "-XX:V8HeapGrowingMode=minimal"},
      {"-XX:GCPolicy=datas", "-XX:GCConserveMemory=9"},
  }));
  CAPTURE(choice);
  const model::Outcome usual = service_under({choice});
  const model::Outcome small = service_under({choice, thrifty});
  CHECK(small.peak_used.in_mib() < usual.peak_used.in_mib());
  CHECK(small.gc_cpu.count() >= usual.gc_cpu.count());
}

TEST_CASE("zgc-adaptive gives way when the machine or the container is short of memory") {
  const auto committed = [](const model::Machine& machine) {
    return service_under({"-XX:HeapSizing=zgc-adaptive"}, machine).mean_committed.in_mib();
  };
  const double roomy = committed({.memory = 16_GiB, .available = 15_GiB});
  CHECK(committed({.memory = 16_GiB, .available = 1500_MiB}) < 0.7 * roomy);
  CHECK(committed({.memory = 4_GiB, .available = 15_GiB, .container_limit = 4_GiB, .container_usage = 3500_MiB}) <
        0.7 * roomy);
}
