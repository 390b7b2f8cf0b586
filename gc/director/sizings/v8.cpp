#include "gc/director/sizings/v8.h"

#include <algorithm>
#include <utility>

#include "gc/director/policy.h"

namespace gc::director::v8 {
namespace {

// All are V8's, with 64-bit pointers.
constexpr double kUtilisation = 0.97;
constexpr double kLeastFactor = 1.1;
constexpr double kConservativeFactor = 1.3;
constexpr double kMostFactorUnderLarge = 2;
constexpr double kMostFactor = 4;
constexpr Bytes kSmallHeap = 256_MiB;
constexpr Bytes kLargeHeap = 2_GiB;
constexpr Bytes kLeastStep = 8_MiB;

support::Flag<std::string> mode_flag{"V8HeapGrowingMode",
                                     "default",
                                     {"default", "conservative", "minimal"},
                                     "The last two save memory: the heap grows by at most 1.3 or 1.1"};
support::Flag<Bytes> young_flag{"V8YoungCapacity", 16_MiB, 0_B, 1024_GiB,
                                "What the sizing v8 adds to its limit for young objects"};

class HeapGrowing final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.ended(Generation::young) && s.young.last_cycle.collection == Collection::major && !s.old.running)
      first_cycle_ = s.young.last_cycle;
    const bool major_ended = s.ended(Generation::old);
    const double ratio = major_ended ? speed_ratio(s) : 0;
    if (major_ended) {
      // Garbage that a collection leaves in its pages counts as live, since starting again at once would not free it.
      live_ = s.used - s.eden;
      factor_ = growing_factor(ratio, std::min(most_growth(s.config.max_heap), most_in_mode_));
    }

    // The rules keep the headroom free, so it comes on top of the limit.
    Decision decision{.target = next_limit(live_, factor_, young_capacity_, s.config.max_heap) + s.config.headroom()};
    if (major_ended) {
      decision.uncommit = s.committed - *decision.target;
      decision.weigh(
          {"V8 Heap Growing", true, {{"live_mb", live_.in_mib()}, {"speed_ratio", ratio}, {"factor", factor_}}});
    }
    return decision;
  }

private:
  /// Of the major that has ended, and the allocation since the one before.
  double speed_ratio(const Snapshot& s) {
    const Cycle& old = s.old.last_cycle;
    const Bytes collected = first_cycle_.value_or(old).heap_used_at_start;
    const Seconds collecting = old.gc_cpu + (first_cycle_ ? first_cycle_->gc_cpu : 0s);
    const Bytes allocated = s.allocated - std::exchange(allocated_, s.allocated);
    const Seconds program_time = s.now - s.pause_time - s.stall_time - s.paced_time;
    const Seconds allocating = program_time - std::exchange(program_time_, program_time);
    return allocated > 0_B && collecting > 0s ? (collected / allocated) * (allocating / collecting) : 0;
  }

  double most_in_mode_ = *mode_flag == "minimal"        ? kLeastFactor
                         : *mode_flag == "conservative" ? kConservativeFactor
                                                        : kMostFactor;
  Bytes young_capacity_ = *young_flag;
  Bytes live_;
  double factor_ = kLeastFactor;
  std::optional<Cycle> first_cycle_;  ///< of the major; one that stops the world has only the old one
  // At the end of the last major.
  Bytes allocated_;
  Seconds program_time_{};
};

const PolicyKind v8_kind{Role::sizing, "v8", make_policy<HeapGrowing>, {&mode_flag, &young_flag}};

}  // namespace

double most_growth(Bytes max_heap) {
  if (max_heap >= kLargeHeap) return kMostFactor;
  return std::lerp(kConservativeFactor, kMostFactorUnderLarge, (max_heap - kSmallHeap) / (kLargeHeap - kSmallHeap));
}

double growing_factor(double speed_ratio, double most) {
  const double affordable = speed_ratio * (1 - kUtilisation);
  return affordable > kUtilisation ? std::clamp(affordable / (affordable - kUtilisation), kLeastFactor, most) : most;
}

Bytes next_limit(Bytes live, double factor, Bytes young_capacity, Bytes max_heap) {
  return std::min(std::max(live.scaled(factor), live + kLeastStep) + young_capacity, (live + max_heap) / 2);
}

}  // namespace gc::director::v8
