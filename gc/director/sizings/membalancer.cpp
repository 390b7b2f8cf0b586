#include "gc/director/sizings/membalancer.h"

#include <algorithm>

#include "gc/director/policy.h"

namespace gc::director::membalancer {
namespace {

// All are V8's.
constexpr Seconds kHeartbeat = 1s;
constexpr double kAllocationMemory = 0.95;
constexpr double kCollectionMemory = 0.5;
constexpr Bytes kLeastRoom = 2_MiB;

support::Flag<double> constant_flag{"MemBalancerConstant", kDefaultConstant, 1e-15, 1,
                                    "The share of a core that one byte of heap is worth; more gives a smaller heap"};

/// Bytes and durations are smoothed apart, so that a short sample counts for little.
struct Rate {
  double bytes = 0;
  double seconds = 0;

  void add(Bytes more, Seconds duration, double memory) {
    if (seconds == 0) memory = 0;
    bytes = memory * bytes + (1 - memory) * more.as_double();
    seconds = memory * seconds + (1 - memory) * duration.count();
  }
  double value() const { return seconds > 0 ? bytes / seconds : 0; }
};

class MemBalancer final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    const bool major_ended = s.ended(Generation::old);
    if (major_ended) {
      live_ = s.live();
      collection_.add(live_, s.young.last_cycle.gc_cpu + s.old.last_cycle.gc_cpu, kCollectionMemory);
    }
    if (major_ended || s.now - last_beat_ >= kHeartbeat) {
      allocation_.add(s.allocated - allocated_, s.now - last_beat_, kAllocationMemory);
      allocated_ = s.allocated;
      last_beat_ = s.now;
    }

    // The rules keep the headroom free, so it comes on top of the limit.
    Decision decision{.target =
                          heap_limit(live_, allocation_.value(), collection_.value(), constant_) + s.config.headroom()};
    if (major_ended) {
      decision.uncommit = s.committed - *decision.target;
      decision.weigh({"MemBalancer",
                      true,
                      {{"live_mb", live_.in_mib()},
                       {"allocation_mb_s", allocation_.value() / (1_MiB).as_double()},
                       {"collection_mb_s", collection_.value() / (1_MiB).as_double()}}});
    }
    return decision;
  }

private:
  double constant_ = *constant_flag;
  Bytes live_;
  Rate allocation_;
  Rate collection_;
  Bytes allocated_;  ///< at the last beat
  Seconds last_beat_{};
};

const PolicyKind membalancer_kind{Role::sizing, "membalancer", make_policy<MemBalancer>, {&constant_flag}};

}  // namespace

Bytes heap_limit(Bytes live, double allocation_rate, double collection_speed, double constant) {
  const double room =
      collection_speed > 0 ? std::sqrt(live.as_double() * allocation_rate / (collection_speed * constant)) : 0;
  return live + std::max(kLeastRoom, (1_B).scaled(room));
}

}  // namespace gc::director::membalancer
