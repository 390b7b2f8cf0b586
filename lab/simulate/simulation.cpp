#include "lab/simulate/simulation.h"

#include <random>

#include "gc/director/trace/writer.h"
#include "lab/common/error.h"
#include "lab/run/recorder.h"
#include "support/log.h"
#include "support/text.h"

namespace lab {
namespace {

using namespace support::literals;

/// The noise is drawn afresh this often.
constexpr Seconds kNoisePeriod = 100ms;
/// A program that a tight heap holds up this many times over would take the simulator for ever too.
constexpr double kWorstSlowdown = 50;
constexpr Seconds kLongestHoldUp = 10min;

/// The standard fixes the engine's numbers, but not a distribution's.
class Noise {
public:
  Noise(std::uint64_t seed, double share) : engine_(seed), share_(share) {}

  double factor() { return 1 + share_ * (static_cast<double>(engine_() >> 11) * 0x1p-52 - 1); }

private:
  std::mt19937_64 engine_;
  double share_;
};

model::Costs scaled(model::Costs costs, double factor) {
  for (Seconds* cost : {&costs.fixed, &costs.young_per_live_mib, &costs.young_per_used_mib, &costs.old_per_live_mib})
    *cost *= factor;
  return costs;
}

/// While this lives, logs show the model's time.
struct ModelledClock {
  explicit ModelledClock(const model::HeapModel& heap) { support::modelled_time = &heap.state().now; }
  ~ModelledClock() { support::modelled_time = nullptr; }
};

void run_workload(const Workload& workload, std::uint64_t seed, model::HeapModel& heap) {
  Noise noise(seed, workload.noise);
  Seconds done{};
  for (std::size_t i = 0; workload.duration - done > 1us; ++i) {
    const Workload::Phase& phase = workload.phases[i % workload.phases.size()];
    const Seconds period = phase.is_system_gc ? phase.duration : kNoisePeriod;
    for (Seconds left = std::min(phase.duration, workload.duration - done); left > 0s; left -= period) {
      model::Load load = phase.load;
      load.allocation_per_second = load.allocation_per_second.scaled(noise.factor());
      heap.set_costs(scaled(workload.costs, phase.cost_factor * noise.factor()));
      const Seconds slice = std::min(left, period);
      done += slice;
      const gc::director::Reading& state = heap.state();
      const Seconds patience = kWorstSlowdown * done + kLongestHoldUp - state.held_time();
      const model::Outcome outcome =
          phase.is_system_gc ? heap.run_system_gc(load, patience) : heap.run(load, slice, patience);
      if (outcome.is_out_of_memory)
        throw Error("the simulated program ran out of memory at {:.1f} s, with {:.0f} MB live", state.now.count(),
                    state.used().in_mib());
      if (outcome.in_system_gc > patience)
        throw Error("a simulated System.gc() had not returned after {:.0f} s", outcome.in_system_gc.count());
      if (outcome.stalled > patience)
        throw Error(
            "the simulated program did {:.1f} s of work in {:.0f} s: its heap is too tight, or its pace too slow",
            done.count(), state.now.count());
    }
  }
}

}  // namespace

Run Simulation::run(const Workload& workload, const gc::director::Selection& selection,
                    const gc::director::HeapConfig& config, Bytes soft_max_heap) const {
  Run run{.name = selection.names.at(gc::director::Role::policy),
          .simulated = workload.name,
          .settings = fmt::format("{}, workload {}, seed {}, {} cores, -Xmx{}", describe(selection), workload.name,
                                  seed, config.processors, support::size_text(config.max_heap))};
  Recorder recorder(run, keeps_details);
  std::optional<gc::director::trace::Writer> writer;
  model::HeapModel heap(config, soft_max_heap, selection.make());
  if (workload.machine) heap.set_machine(*workload.machine);
  if (workload.is_detailed) heap.add_detail();
  heap.add_observer(recorder);
  if (!trace.empty()) heap.add_observer(writer.emplace(trace, selection, workload.name));
  const ModelledClock clock(heap);
  run_workload(workload, seed, heap);
  recorder.finish();
  if (writer) writer->finish(heap.state().now);
  return run;
}

}  // namespace lab
