#include "gc/director/pacing.h"

#include "gc/director/lua/script.h"
#include "support/files.h"
#include "tests/director/helpers.h"

namespace gc::director::test {
namespace {

const model::Load kOutrunning{.allocation_per_second = 2_GiB, .window = 4_MiB, .long_lived = 20_MiB, .busy_cores = 1};

}  // namespace

TEST_CASE("a pace makes the room last until the cycle ends, and tightens as that overruns") {
  CHECK(pace_to_finish(100_MiB, 300ms, 100ms).in_mib() == near(500));
  CHECK(pace_to_finish(100_MiB, 300ms, 1s).in_mib() == near(200));
  CHECK(pace_to_finish(0_B, 0s, 0s).in_mib() == near(100));
}

TEST_CASE("Shenandoah's pacer taxes allocation so that marking ends in time") {
  lua::Script script("pacer.lua", support::read_file(example("shenandoah_pacer")).value(), {});
  Snapshot s{.event = Event::mark_end, .config = kConfig, .target = 1_GiB, .used = 1_GiB - 250_MiB};
  s.young.last_mark.live = 450_MiB;
  script.decide(s);
  s.event = Event::cycle_end;
  script.decide(s);

  s.event = Event::tick;
  s.young.running = true;
  const Decision start = script.decide(s);
  REQUIRE(start.values.size() == 2);
  CHECK(start.values[0].value == near(2.2));
  CHECK(start.values[1].value == near(55));
  CHECK(!start.pace);
  s.allocated += 24_MiB;
  CHECK(!script.decide(s).pace);
  s.allocated += 2_MiB;
  CHECK(script.decide(s).pace.value().in_mib() == near(1024 / 2.2));
}

TEST_CASE("pacing takes the place of most stalls in a tight heap, and hardly touches a roomy one") {
  const support::FreshFlags fresh;
  const auto after_a_while = [](const std::string& policy, Bytes max_heap) {
    model::HeapModel heap = heap_under({"-XX:GCPolicy=" + policy}, max_heap, {.fixed = 100ms});
    heap.run(kOutrunning, 10s);
    return heap.state();
  };
  const Reading unpaced = after_a_while("zgc", 320_MiB);
  REQUIRE(unpaced.stall_time > 1s);
  CHECK(unpaced.paced_time.count() == 0);

  const std::string policy = GENERATE(std::string("auto"), example("shenandoah_pacer"));
  CAPTURE(policy);
  const Reading paced = after_a_while(policy, 320_MiB);
  CHECK(paced.paced_time.count() > 0);
  CHECK(paced.stall_time.count() < unpaced.stall_time.count() / 10);
  // Only auto has a soft target, which may cost half a second and a twentieth of the rest.
  CHECK(after_a_while(policy, 16_GiB).paced_time.count() <= (policy == "auto" ? 1 : 0));
}

TEST_CASE("paced time does not lower the measured allocation rate") {
  Statistics statistics(kConfig, 1_GiB, 20ms);
  for (int second = 1; second <= 10; ++second) {
    statistics.snapshot(Event::tick, {.now = second * 1s, .soft_max_heap = 1_GiB, .paced_time = second * 750ms});
    statistics.allocated(second * 1s, 100_MiB);
  }
  CHECK(statistics.snapshot(Event::tick, {.now = 10s}).allocation_rate.average == near(400 * kMiB));
}

}  // namespace gc::director::test
