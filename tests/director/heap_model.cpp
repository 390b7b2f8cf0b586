#include "tests/director/heap_model.h"

#include <algorithm>
#include <utility>

namespace gc::director::test {

HeapModel::HeapModel(Bytes max_heap, std::string_view policy)
    : max_heap_(max_heap),
      director_({.processors = 4, .max_heap = max_heap}, max_heap, find_policy(policy)->make()),
      reading_{.soft_max_heap = max_heap} {}

void HeapModel::run(const Load& load, Seconds duration) {
  cycles.clear();
  peak_used = {};
  stalls = 0;
  reading_.old_used = load.old_live;
  for (const Seconds end = reading_.now + duration; reading_.now < end;) {
    reading_.now = ++steps_ * kStep;
    reading_.process_cpu += (load.busy_cores + young_.has_value() + old_.has_value()) * kStep;
    allocate(load.allocation_per_second.scaled(kStep.count()));
    end_cycle_if_due(young_);
    end_cycle_if_due(old_);
    if (steps_ % std::lround(kTickInterval / kStep) == 0) carry_out(director_.decide(Event::tick, reading_));
  }
}

int HeapModel::count(std::string_view cause) const {
  return static_cast<int>(
      std::count_if(cycles.begin(), cycles.end(), [&](auto& cycle) { return cycle.cause == cause; }));
}

void HeapModel::allocate(Bytes bytes) {
  if (reading_.used() + bytes > max_heap_) {
    ++stalls;
    return;
  }
  reading_.young_used += bytes;
  reading_.committed = std::max(reading_.committed, reading_.used());
  peak_used = std::max(peak_used, reading_.used());
  if (director_.allocated(reading_.now, bytes)) carry_out(director_.decide(Event::allocation_sample, reading_));
}

void HeapModel::carry_out(const Decision& decision) {
  reading_.committed -= *decision.uncommit;
  if (decision.collect == Collection::none) return;
  (decision.collect == Collection::major ? reading_.major_busy : reading_.minor_busy) = true;
  start_cycle({Generation::young, decision.collect, decision.cause});
}

void HeapModel::start_cycle(const CycleStart& start) {
  const bool young = start.generation == Generation::young;
  (young ? young_ : old_) = {start, reading_.now + kCycleTime - kStep / 2, young ? reading_.young_used : 0_B};
  director_.cycle_started(start, reading_);
}

void HeapModel::end_cycle_if_due(std::optional<Running>& slot) {
  if (!slot || reading_.now < slot->end) return;
  const Running cycle = *std::exchange(slot, std::nullopt);
  const auto& [generation, collection, cause, workers] = cycle.start;
  const Bytes live = generation == Generation::old ? reading_.old_used : 0_B;
  carry_out(director_.mark_ended(generation, {.live = live, .garbage = cycle.garbage}, reading_));

  reading_.young_used -= cycle.garbage;
  cycles.push_back({generation, cause, reading_.now, cycle.garbage});
  const WorkTimes work{.serial = 0.1 * kCycleTime, .in_tasks = 0.9 * kCycleTime, .parallel = 0.9 * kCycleTime};
  carry_out(director_.cycle_ended(generation, {.work = work, .reclaimed = cycle.garbage}, reading_));

  if (collection == Collection::minor) {
    reading_.minor_busy = false;
  } else if (generation == Generation::young) {
    start_cycle({Generation::old, collection, cause});
  } else {
    reading_.major_busy = false;
  }
}

}  // namespace gc::director::test
