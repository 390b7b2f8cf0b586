#include "lab/simulate/player.h"

#include "lab/common/error.h"

namespace lab {
namespace {

using namespace support::literals;

/// The noise is drawn afresh this often.
constexpr Seconds kNoisePeriod = 100ms;
/// A program that a tight heap holds up this many times over would take the simulator for ever too.
constexpr double kWorstSlowdown = 50;
constexpr Seconds kLongestHoldUp = 10min;

model::Costs scaled(model::Costs costs, double factor) {
  for (Seconds* cost : {&costs.fixed, &costs.young_per_live_mib, &costs.young_per_used_mib, &costs.old_per_live_mib})
    *cost *= factor;
  return costs;
}

}  // namespace

Player::Player(const Workload& workload, std::uint64_t seed, model::HeapModel& heap)
    : workload_(workload), heap_(heap), engine_(seed) {}

bool Player::is_done() const { return workload_.duration - done_ <= 1us; }

/// The standard fixes the engine's numbers, but not a distribution's.
double Player::noise() { return 1 + workload_.noise * (static_cast<double>(engine_() >> 11) * 0x1p-52 - 1); }

void Player::start_period() {
  while (phase_left_ <= 0s) {
    phase_ = &workload_.phases[phases_begun_++ % workload_.phases.size()];
    phase_left_ = std::min(phase_->duration, workload_.duration - done_);
  }
  period_left_ = phase_->is_system_gc ? phase_left_ : std::min(phase_left_, kNoisePeriod);
  phase_left_ -= period_left_;
  load_ = phase_->load;
  load_.allocation_per_second = load_.allocation_per_second.scaled(noise());
  heap_.set_costs(scaled(workload_.costs, phase_->cost_factor * noise()));
}

void Player::play(Seconds most, double other_cores) {
  if (period_left_ <= 0s) start_period();
  const Seconds slice = phase_->is_system_gc ? period_left_ : std::min(period_left_, most);
  period_left_ -= slice;
  done_ += slice;

  model::Load load = load_;
  load.neighbour_cores += other_cores;
  const gc::director::Reading& state = heap_.state();
  const Seconds patience = kWorstSlowdown * done_ + kLongestHoldUp - state.held_time();
  const model::Outcome outcome =
      phase_->is_system_gc ? heap_.run_system_gc(load, patience) : heap_.run(load, slice, patience);
  if (outcome.is_out_of_memory)
    throw Error("the simulated program ran out of memory at {:.1f} s, with {:.0f} MB live", state.now.count(),
                state.used().in_mib());
  if (outcome.in_system_gc > patience)
    throw Error("a simulated System.gc() had not returned after {:.0f} s", outcome.in_system_gc.count());
  if (outcome.stalled > patience)
    throw Error("the simulated program did {:.1f} s of work in {:.0f} s: its heap is too tight, or its pace too slow",
                done_.count(), state.now.count());
}

}  // namespace lab
