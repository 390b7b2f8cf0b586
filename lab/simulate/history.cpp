#include "lab/simulate/history.h"

namespace lab {
namespace {

using namespace gc::director;

/// Short enough to show a burst, and long enough for several pages.
constexpr Seconds kSliceDuration = 19ms;

/// Totals so far, in a slice's units.
History::Slice totals_in(const Snapshot& s, Bytes ever_committed) {
  return {.duration = (s.now - s.stall_time).count(),
          .allocated = s.allocated.in_mib(),
          .committed = ever_committed.in_mib(),
          .program_cpu = (s.process_cpu - s.gc_cpu).count(),
          .neighbour_cpu = s.machine.cpu_source == "process" ? 0 : (s.machine.cpu_busy - s.process_cpu).count()};
}

History::Slice between(const History::Slice& start, const History::Slice& end) {
  const auto growth = [&](double History::Slice::* total) { return std::fmax(0.0, end.*total - start.*total); };
  using Slice = History::Slice;
  return {growth(&Slice::duration), growth(&Slice::allocated), growth(&Slice::committed), growth(&Slice::program_cpu),
          growth(&Slice::neighbour_cpu)};
}

History::CycleCost cost_of(const Snapshot& s) {
  const GenerationSnapshot& generation = s.of(s.event_generation);
  const Cycle& cycle = generation.last_cycle;
  const WorkTimes& work = cycle.result.work;
  return {.is_young = s.event_generation == Generation::young,
          .live = generation.last_mark.live.in_mib(),
          .used = (generation.last_mark.live + generation.last_mark.garbage).in_mib(),
          .cpu = std::fmax(0.0, cycle.gc_cpu.count()),
          .serial_share = std::fmin(1.0, work.serial / (work.serial + work.parallel)),
          .waiting = std::fmax(0.0, (work.serial + work.parallel - cycle.gc_cpu).count()),
          .pauses = std::fmax(0.0, cycle.pause_time.count())};
}

}  // namespace

History::History(trace::Reader& reader) {
  std::optional<Slice> slice_start;
  Bytes committed;
  Bytes ever_committed;
  int threshold = 0;
  std::optional<std::size_t> start_of_major;
  const Snapshot* latest = nullptr;
  while (const trace::Record* record = reader.next()) {
    const Snapshot& s = *(latest = &record->snapshot);
    ever_committed += s.committed - std::exchange(committed, s.committed);
    const Slice totals = totals_in(s, ever_committed);
    // The neighbours' clock and the first heap were there before the program.
    if (!slice_start) slice_start = {.committed = totals.committed, .neighbour_cpu = totals.neighbour_cpu};
    if (totals.duration - slice_start->duration >= kSliceDuration.count())
      slices.push_back(between(*std::exchange(slice_start, totals), totals));

    threshold = record->decision.tenuring_threshold.value_or(threshold);
    if (s.event == Event::cycle_end) costs.push_back(cost_of(s));
    if (s.ended(Generation::old) && start_of_major)
      young_cycles[*start_of_major].old_live = s.old.last_mark.live.in_mib();
    if (!s.ended(Generation::young)) continue;

    const Cycle& cycle = s.young.last_cycle;
    if (cycle.collection == Collection::major && !s.old.running) start_of_major = young_cycles.size();
    const bool promoted_all = cycle.is_full && cycle.result.promoted >= s.young.last_mark.live;
    YoungCycle& young = young_cycles.emplace_back((s.allocated - cycle.allocated).in_mib());
    young.tenuring_threshold = promoted_all ? 0 : std::min(threshold, kAges - 1);
    std::ranges::transform(s.young.last_mark.live_by_age, young.live_by_age.begin(), &Bytes::in_mib);
  }
  if (latest) last = *latest;
}

}  // namespace lab
