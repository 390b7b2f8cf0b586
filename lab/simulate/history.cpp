#include "lab/simulate/history.h"

namespace lab {
namespace {

using namespace gc::director;

/// Short enough to show a burst, and long enough for several pages.
constexpr Seconds kSliceDuration = 19ms;

void extend(History::Slice& slice, const History::Slice& next) {
  using Slice = History::Slice;
  for (const auto amount : {&Slice::duration, &Slice::allocated, &Slice::committed, &Slice::program_cpu,
                            &Slice::compiler_cpu, &Slice::gc_cpu, &Slice::neighbour_cpu, &Slice::queued})
    if (std::isfinite(next.*amount)) slice.*amount += next.*amount;
  slice.native = next.native;
}

History::Slice between(const Snapshot& before, const Snapshot& after) {
  const auto growth = [&](Seconds Snapshot::* total) { return (after.*total - before.*total).count(); };
  // The machine's clock was running before the program.
  const double unexplained = before.machine.cpu_busy > 0s ? (after.machine.cpu_busy - before.machine.cpu_busy).count() -
                                                                growth(&Snapshot::process_cpu)
                                                          : 0;
  const bool sees_neighbours = after.machine.cpu_source != "process";
  return {.start = before.now.count(),
          .duration = growth(&Snapshot::now) - growth(&Snapshot::stall_time) - growth(&Snapshot::paced_time),
          .allocated = (after.allocated - before.allocated).in_mib(),
          .committed = (after.committed - std::max(before.committed, after.config.initial_heap)).in_mib(),
          .program_cpu = growth(&Snapshot::process_cpu) - growth(&Snapshot::gc_cpu),
          .compiler_cpu = growth(&Snapshot::jit_cpu),
          .gc_cpu = growth(&Snapshot::gc_cpu),
          .neighbour_cpu = sees_neighbours ? unexplained : 0,
          .queued = sees_neighbours ? 0 : unexplained,
          .native = (after.machine.resident - after.committed).in_mib()};
}

History::CycleCost cost_of(const Snapshot& s, double position) {
  const GenerationSnapshot& generation = s.of(s.event_generation);
  const Cycle& cycle = generation.last_cycle;
  const WorkTimes& work = cycle.result.work;
  return {.is_young = s.event_generation == Generation::young,
          .start = cycle.start.count(),
          .end = cycle.end.count(),
          .position = position,
          .live = generation.last_mark.live.in_mib(),
          .used = (generation.last_mark.live + generation.last_mark.garbage).in_mib(),
          .cpu = std::fmax(0.0, cycle.gc_cpu.count()),
          .own_time = std::fmax(0.0, (work.serial + work.in_tasks).count()),
          .threads = std::fmax(1.0, (work.serial + work.parallel) / (work.serial + work.in_tasks)),
          .serial_share = std::fmin(1.0, work.serial / (work.serial + work.parallel)),
          .marking_share = std::fmin(1.0, (cycle.mark_end - cycle.start) / cycle.duration()),
          .pauses = std::fmax(0.0, cycle.pause_time.count())};
}

model::Machine without_process(const support::MachineState& state) {
  return {.memory = state.memory_total,
          .available = state.memory_available + state.resident,
          .container_limit = state.container_limit,
          .container_usage = state.container_usage - state.resident,
          .cpu_quota = state.cpu_quota,
          .load_average = state.load_average};
}

}  // namespace

std::size_t History::slice_at(double time) const {
  const auto next = std::ranges::partition_point(slices, [&](const Slice& slice) { return slice.start <= time; });
  return std::max<std::ptrdiff_t>(0, next - slices.begin() - 1);
}

void History::add(const trace::Record& record) {
  const Snapshot& s = record.snapshot;
  add_to_slices(s);
  if (!machine && s.machine.memory_total > 0_B) machine = without_process(s.machine);
  threshold_ = record.decision.tenuring_threshold.value_or(threshold_);
  if (s.event == Event::cycle_end) costs.push_back(cost_of(s, position_of(s.of(s.event_generation).last_cycle, s)));
  if (s.ended(Generation::young)) add_young_cycle(s);
  if (s.ended(Generation::old)) {
    if (start_of_major_) young_cycles[*std::exchange(start_of_major_, {})].old_live = s.old.last_mark.live.in_mib();
    if (start_of_system_gc_) isolate_system_gc(*std::exchange(start_of_system_gc_, {}));
  }
  last = s;
}

void History::add_to_slices(const Snapshot& s) {
  Slice step = between(last, s);
  const double deducted = std::min(step.allocated, unfilled_to_deduct_);
  step.allocated -= deducted;
  unfilled_to_deduct_ -= deducted;
  if (!is_slice_open_) slices.push_back({.start = step.start});
  extend(slices.back(), step);
  is_slice_open_ = slices.back().duration < kSliceDuration.count();
}

double History::position_of(const Cycle& cycle, const Snapshot& at_its_end) const {
  return (at_its_end.allocated - cycle.allocated).in_mib() - unfilled_;
}

void History::add_young_cycle(const Snapshot& s) {
  const Cycle& cycle = s.young.last_cycle;
  if (cycle.collection == Collection::major && !s.old.running) start_of_major_ = young_cycles.size();
  if (cycle.cause == cause::kSystemGc && !start_of_system_gc_) start_of_system_gc_ = cycle.start.count();
  const bool promoted_all = cycle.is_full && cycle.result.promoted >= s.young.last_mark.live;
  const double eden = position_of(cycle, s) - (young_cycles.empty() ? 0 : young_cycles.back().position);
  if (eden >= kPageSize.in_mib()) {
    unfilled_ += kPageSize.in_mib() / 2;
    unfilled_to_deduct_ += kPageSize.in_mib() / 2;
  }
  YoungCycle& young = young_cycles.emplace_back(position_of(cycle, s));
  young.start = cycle.start.count();
  young.tenuring_threshold = promoted_all ? 0 : std::min(threshold_, kAges - 1);
  std::ranges::transform(s.young.last_mark.live_by_age, young.live_by_age.begin(), &Bytes::in_mib);
}

/// Joins the slices that began since `start`.
void History::isolate_system_gc(double start) {
  const auto first = std::ranges::lower_bound(slices, start, {}, &Slice::start);
  Slice whole{
      .start = first == slices.end() ? start : first->start, .native = slices.back().native, .is_system_gc = true};
  for (auto slice = first; slice != slices.end(); ++slice) extend(whole, *slice);
  slices.erase(first, slices.end());
  slices.push_back(whole);
  is_slice_open_ = false;
}

}  // namespace lab
