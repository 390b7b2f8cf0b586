#include "gc/director/auto/brake.h"

#include <utility>

#include "gc/director/auto/price.h"
#include "gc/director/pacing.h"

namespace gc::director::automatic {
namespace {

/// In a shorter cycle, a program that only just runs out stalls about as long as one paced wait, and more rarely.
constexpr Seconds kShortestPacedCycle = 20ms;
/// A burst may be this many times as fast as the average.
constexpr double kPaceMargin = 4;
/// Of the memory that is left, since the neighbours may be growing too.
constexpr double kOwnShareOfMemoryLeft = 0.5;

// At the usual weight, the soft target lies this far above the heap's use when the cycle was asked for.
constexpr Bytes kLeastSlack = 24_MiB;
constexpr double kSlackShare = 0.025;
/// A program that uses fewer is keeping to a schedule, such as its clients', and a wait would only make it late.
constexpr double kLeastBusyCores = 0.65;
/// A wait is weighed against this much of the program's time.
constexpr Seconds kHorizon = 1s;
/// A hundredth of less memory than this is not worth a wait.
constexpr Bytes kLeastWeighed = 512_MiB;
/// A program of whose new objects less than this share was garbage is building something, and may take much more.
constexpr double kLeastYield = 0.25;
constexpr Bytes kLeastSlackToBuild = 160_MiB;
/// Past the soft target the program keeps this share of its speed.
constexpr double kBrakedSpeed = 1.0 / 32;
// A program that keeps outrunning the collector needs a larger heap. So at the usual weight the soft target costs it
// at most this long, and then this share of its own time.
constexpr Seconds kMostDebt = 500ms;
constexpr double kMostPacedShare = 0.05;

}  // namespace

std::optional<Bytes> Brake::pace(const Snapshot& s, const ProgramMeter& program, double weight, Bytes recent_peak,
                                 bool starts_major) {
  const double haste = weight / kUsualWeight;
  debt_ += haste * (s.paced_time - std::exchange(paced_time_, s.paced_time));
  debt_ -= kMostPacedShare * (program.time() - std::exchange(program_time_, program.time()));
  debt_ = std::clamp(debt_, Seconds{}, 2 * kMostDebt);

  // A minor that has been asked for may have to wait for old pages to be moved.
  const bool awaits_minor = !s.ended(Generation::young) && (s.young.running || s.minor_busy);
  waiting_since_ = awaits_minor ? waiting_since_.value_or(s.now) : std::optional<Seconds>();
  awaits_major_ = starts_major || (awaits_major_ && s.major_busy && !s.ended(Generation::old));
  if (!awaits_minor && !awaits_major_) {
    soft_target_.reset();
    return std::nullopt;
  }
  const Bytes slack = std::max(kLeastSlack, footprint(s).scaled(kSlackShare)).scaled(haste);
  if (!soft_target_) soft_target_ = std::max({s.used + slack, recent_peak, s.config.min_heap});

  const std::optional<Bytes> hard = waiting_since_ ? pace_to_limit(s) : std::nullopt;
  const std::optional<Bytes> soft = pace_past_target(s, program, weight);
  return hard && (!soft || *hard < *soft) ? hard : soft;
}

/// Short waits take the place of the one long stall of a full heap, or of being killed.
std::optional<Bytes> Brake::pace_to_limit(const Snapshot& s) const {
  Bytes limit = s.config.max_heap;
  if (const auto left = memory_left(s)) limit = std::min(limit, s.committed + left->scaled(kOwnShareOfMemoryLeft));
  const Seconds expected{s.young.serial_time.mean + s.young.parallel_time.mean / std::max(1, s.young.active_workers)};
  const Seconds elapsed = s.now - *waiting_since_;
  if (limit == s.config.max_heap && std::max(expected, elapsed) < kShortestPacedCycle) return std::nullopt;
  const Bytes pace = pace_to_finish(s.free_below(limit), expected, elapsed);
  return pace.as_double() < kPaceMargin * s.allocation_rate.average ? std::optional(pace) : std::nullopt;
}

/// A cycle that takes longer than usual would leave the heap larger for seconds.
std::optional<Bytes> Brake::pace_past_target(const Snapshot& s, const ProgramMeter& program, double weight) const {
  const MarkResult& mark = s.young.last_mark;
  const bool is_building = mark.garbage <= (mark.garbage + mark.live_by_age[0]).scaled(kLeastYield);
  const Bytes target = *soft_target_ + (is_building ? std::max(kLeastSlackToBuild, *soft_target_) : 0_B);
  if (s.used <= target || debt_ >= kMostDebt || program.busy_cores() < kLeastBusyCores) return std::nullopt;
  // Stopping for a hundredth of the horizon must save `weight` hundredths of the memory.
  if (program.allocation_in(kHorizon) < std::max(footprint(s), kLeastWeighed).scaled(weight)) return std::nullopt;
  return program.allocation_in(1s).scaled(kBrakedSpeed);
}

}  // namespace gc::director::automatic
