#include "gc/director/sizings/cpu_target.h"

#include <algorithm>

#include "gc/director/policy.h"

namespace gc::director::cpu_target {
namespace {

support::Flag<double> percent_flag{"GCCpuTargetPercent", 15, 0, 100,
                                   "The collector's share of the process's CPU time that the sizing cpu aims for"};

class CpuTarget final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    Decision decision;
    if (target_ == 0_B) target_ = s.config.initial_heap + s.config.headroom();
    // A major counts once: its old cycle alone would always look like a collector that never rests.
    const bool minor_ended = s.ended(Generation::young) && s.young.last_cycle.collection == Collection::minor;
    if ((minor_ended || s.ended(Generation::old)) && s.process_cpu > process_cpu_) {
      const double share = (s.gc_cpu - gc_cpu_) / (s.process_cpu - process_cpu_);
      gc_cpu_ = s.gc_cpu;
      process_cpu_ = s.process_cpu;
      target_ = std::min(std::max(target_.scaled(adjustment(share - wanted_)), s.used + s.config.headroom()),
                         s.soft_max_heap);
      decision.weigh({"CPU Target", share > wanted_, {{"share", share}, {"wanted_share", wanted_}}});
    }
    decision.target = target_;
    return decision;
  }

private:
  double wanted_ = *percent_flag / 100;
  Bytes target_;  ///< the snapshot's is in whole pages, which would swallow small steps
  // At the end of the last collection.
  Seconds gc_cpu_{};
  Seconds process_cpu_{};
};

const PolicyKind cpu_target_kind{Role::sizing, "cpu", make_policy<CpuTarget>, {&percent_flag}, Lineage::zgc_variant};

}  // namespace

double adjustment(double error) { return 0.5 + 1 / (1 + std::exp(-error)); }

}  // namespace gc::director::cpu_target
