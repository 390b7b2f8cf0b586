#include "gc/director/policies/oppzgc.h"

#include <algorithm>

#include "gc/director/policy.h"
#include "gc/director/zgc/rules.h"
#include "gc/director/zgc/workers.h"

namespace gc::director::oppzgc {
namespace {

using support::Flag;

const Options kDefaults;
/// With fewer cycles to go by, the CPU gate just asks for one idle core.
constexpr int kSamplesForEstimate = 3;

Flag<double> alpha_flag{"ZOpportunisticAlpha", kDefaults.alpha, 0, 100,
                        "Growth needed, as a share of what the last opportunistic cycle reclaimed"};
Flag<double> delta_flag{"ZOpportunisticDelta", support::in_milliseconds(kDefaults.delta), 1, 60'000,
                        "Milliseconds over which idle cores are measured, and between opportunistic cycles"};
Flag<double> slack_flag{"ZOpportunisticSlack", kDefaults.slack, 0, 4096,
                        "Cores added to the idle ones, to absorb noise; 0 is the published rule"};
Flag<Bytes> min_growth_flag{"ZOpportunisticMinGrowth", kDefaults.min_growth,
                            "Least growth of a generation before an opportunistic cycle"};
Flag<std::string> cpu_source_flag{"ZOpportunisticCpuSource",
                                  kDefaults.cpu_source,
                                  {"process", "cgroup", "schedstat", "system"},
                                  "Whose CPU time counts as used"};

/// What the growth gate remembers about one generation.
struct Growth {
  Bytes baseline;
  Bytes reclaimed;

  void cycle_ended(const Cycle& cycle) {
    if (cycle.cause == cause::kOpportunistic) {
      baseline = cycle.used_at_end;
      reclaimed = cycle.result.reclaimed;
    } else {
      baseline = std::min(baseline, cycle.used_at_end);
    }
  }
};

class OpportunisticZgc final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.event == Event::cycle_end) growth_of(s.event_generation).cycle_ended(s.of(s.event_generation).last_cycle);

    Decision decision = zgc::decide(s, stock_);
    if (decision.collect != Collection::none || stock_.timers_only || s.now < next_allowed_) return decision;

    if (s.can_start_major() && gates_pass(decision, s, Collection::major)) {
      decision.start(Collection::major, cause::kOpportunistic);
    } else if (s.can_start_minor() && gates_pass(decision, s, Collection::minor)) {
      decision.start(Collection::minor, cause::kOpportunistic);
    }
    if (decision.collect == Collection::none) return decision;
    next_allowed_ = s.now + options_.delta;
    decision.upgrade = false;
    return decision;
  }

private:
  Growth& growth_of(Generation generation) { return generation == Generation::young ? young_ : old_; }

  bool gates_pass(Decision& decision, const Snapshot& s, Collection collection) {
    const Generation generation = collection == Collection::major ? Generation::old : Generation::young;
    const Growth& growth = growth_of(generation);
    return decision.weigh(
               growth_gate(collection, s.of(generation).used - growth.baseline, growth.reclaimed, options_)) &&
           decision.weigh(cpu_gate(s, collection, zgc::starting_workers(s, stock_, collection), options_));
  }

  zgc::Options stock_ = zgc::Options::from_flags();
  Options options_ = Options::from_flags();
  Growth young_;
  Growth old_;
  Seconds next_allowed_{};
};

const PolicyKind oppzgc_kind{Role::policy,
                             "oppzgc",
                             make_policy<OpportunisticZgc>,
                             {&alpha_flag, &delta_flag, &slack_flag, &min_growth_flag, &cpu_source_flag},
                             Lineage::zgc_variant};

}  // namespace

Options Options::from_flags() {
  return {.alpha = *alpha_flag,
          .delta = *delta_flag * 1ms,
          .slack = *slack_flag,
          .min_growth = *min_growth_flag,
          .cpu_source = *cpu_source_flag};
}

Verdict growth_gate(Collection collection, Bytes growth, Bytes reclaimed, const Options& options) {
  const Bytes needed = std::max(reclaimed.scaled(options.alpha), options.min_growth);
  return {collection == Collection::major ? "Major Opportunistic (Growth)" : "Minor Opportunistic (Growth)",
          growth >= needed,
          {{"growth_mb", growth.in_mib()}, {"reclaimed_mb", reclaimed.in_mib()}, {"needed_mb", needed.in_mib()}}};
}

Verdict cpu_gate(const Snapshot& s, Collection collection, Workers workers, const Options& options) {
  double cost = 0;
  double duration = 0;
  bool estimates_are_weak = false;
  const auto add_cycle = [&](const GenerationSnapshot& generation, int its_workers) {
    cost += generation.serial_time.mean + generation.parallel_time.mean;
    duration += generation.serial_time.mean + generation.parallel_time.mean / its_workers;
    estimates_are_weak |= generation.serial_time.count < kSamplesForEstimate;
  };
  add_cycle(s.young, workers.young);
  if (collection == Collection::major) add_cycle(s.old, workers.old);

  const double needed = estimates_are_weak || duration == 0 ? 1 : cost / duration;
  return {collection == Collection::major ? "Major Opportunistic (CPU)" : "Minor Opportunistic (CPU)",
          s.idle_cores + options.slack >= needed,
          {{"idle_cores", s.idle_cores},
           {"slack_cores", options.slack},
           {"needed_cores", needed},
           {"cost_s", cost},
           {"duration_s", duration}}};
}

}  // namespace gc::director::oppzgc
