#include <random>

#include "lab/common/error.h"
#include "lab/simulate/workload.h"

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

}  // namespace

void run_workload(const Workload& workload, std::uint64_t seed, model::HeapModel& heap) {
  Noise noise(seed, workload.noise);
  Seconds done{};
  for (std::size_t i = 0; workload.duration - done > 1us; ++i) {
    const Workload::Phase& phase = workload.phases[i % workload.phases.size()];
    for (Seconds left = std::min(phase.duration, workload.duration - done); left > 0s; left -= kNoisePeriod) {
      model::Load load = phase.load;
      load.allocation_per_second = load.allocation_per_second.scaled(noise.factor());
      heap.set_costs(scaled(workload.costs, noise.factor()));
      const Seconds slice = std::min(left, kNoisePeriod);
      done += slice;
      const gc::director::Reading& state = heap.state();
      const Seconds patience = kWorstSlowdown * done + kLongestHoldUp - state.stall_time;
      const model::Outcome outcome = heap.run(load, slice, patience);
      if (outcome.is_out_of_memory)
        throw Error("the simulated program ran out of memory at {:.1f} s, with {:.0f} MB live", state.now.count(),
                    state.used().in_mib());
      if (outcome.stalled > patience)
        throw Error("the simulated program did {:.1f} s of work in {:.0f} s: its heap is too tight", done.count(),
                    state.now.count());
    }
  }
}

}  // namespace lab
