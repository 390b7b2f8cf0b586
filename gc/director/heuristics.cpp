#include "gc/director/heuristics.h"

#include <algorithm>

#include "gc/director/collector_flags.h"
#include "gc/director/fields.h"
#include "gc/director/zgc/tenuring.h"
#include "gc/director/zgc/workers.h"
#include "support/log.h"

namespace gc::director {
namespace {

const support::Log heuristics_log{"gc", "director"};

/// The longest wait for each allocation buffer could not hold a thread to much less.
constexpr Bytes kSlowestPace = 8_MiB;

bool can_start(Collection collection, const Snapshot& s) {
  return collection == Collection::major ? s.can_start_major() : s.can_start_minor();
}

void merge(Decision& decision, const Decision& later, const Snapshot& s) {
  if (later.collect != Collection::none && !can_start(later.collect, s)) {
    heuristics_log.debug("Dropped {} ({}): its generation is busy", name_of(later.collect), later.cause);
  } else {
    if (later.collect != Collection::none && later.collect >= decision.collect) {
      decision.start(later.collect, later.cause);
      decision.promote_all = later.promote_all;
      decision.clear_soft_references = later.clear_soft_references;
    }
    if (later.workers) decision.workers = later.workers;
  }
  if (later.upgrade) decision.upgrade = later.upgrade;
  if (later.most_young_workers) decision.most_young_workers = later.most_young_workers;
  if (later.uncommit) decision.uncommit = later.uncommit;
  if (later.pace) decision.pace = later.pace;
  if (later.tenuring_threshold) decision.tenuring_threshold = later.tenuring_threshold;
  if (later.relocation_limit) decision.relocation_limit = later.relocation_limit;
  decision.add_explanations(later);
}

/// Whatever a policy asks for, the collector gets values that it can use.
void keep_within_limits(Decision& decision, const Snapshot& s) {
  if (auto& workers = decision.workers)
    workers = {std::clamp(workers->young, 1, s.config.young_workers),
               std::clamp(workers->old, 1, s.config.old_workers)};
  if (auto& pace = decision.pace) pace = std::max(*pace, kSlowestPace);
  if (auto& threshold = decision.tenuring_threshold) threshold = std::clamp(*threshold, 0, kAges - 1);
  if (auto& limit = decision.relocation_limit) limit = std::clamp(*limit, 0.0, 1.0);
  decision.uncommit =
      std::min(*decision.uncommit, s.committed - std::max(s.used, s.config.min_heap)).rounded_down(kPageSize);
}

}  // namespace

Heuristics::Heuristics(Policies policies)
    : policies_(std::move(policies)),
      zgc_options_(zgc::Options::from_flags()),
      uncommitter_(zgc_options_.uncommit_delay),
      stops_the_world_(collector_stops_the_world()) {}

Decision Heuristics::decide(Snapshot& s) {
  s.has_sizing = policies_.sizing != nullptr;
  s.has_old_trigger = policies_.old_trigger != nullptr;
  const Bytes target_before = s.target = target(s);

  Decision decision;
  consult(policies_.sizing.get(), s, decision);
  consult(policies_.old_trigger.get(), s, decision);
  consult(policies_.policy.get(), s, decision);

  if (decision.collect == Collection::minor && decision.upgrade == true && s.can_start_major())
    decision.start(Collection::major, cause::kAllocationRate);
  decision.upgrade.reset();
  if (decision.pace && stops_the_world_)
    throw PolicyError("'pace' is for the concurrent collector: one that stops the world cannot be outrun");
  if (s.target != target_before) decision.target = s.target;
  fill_in_as_zgc(decision, s);
  keep_within_limits(decision, s);
  return decision;
}

void Heuristics::consult(Policy* policy, Snapshot& s, Decision& decision) {
  if (!policy) return;
  const Decision advice = policy->decide(s);
  merge(decision, advice, s);
  if (advice.target) wanted_target_ = advice.target;
  s.target = target(s);
}

Bytes Heuristics::target(const Snapshot& s) const {
  if (!wanted_target_) return s.soft_max_heap;
  return std::min(std::max({*wanted_target_, s.config.min_heap, kPageSize}).rounded_up(kPageSize), s.soft_max_heap);
}

void Heuristics::fill_in_as_zgc(Decision& decision, const Snapshot& s) {
  if (!decision.workers) {
    decision.workers = decision.collect == Collection::none ? zgc::resized_workers(s, zgc_options_)
                                                            : zgc::starting_workers(s, zgc_options_, decision.collect);
    if (decision.collect != Collection::none && decision.most_young_workers && zgc_options_.dynamic_workers)
      decision.workers->young = std::min(decision.workers->young, *decision.most_young_workers);
  }

  const Bytes due = uncommitter_.due(s);
  decision.uncommit = zgc_options_.uncommit ? decision.uncommit.value_or(due) : 0_B;

  const bool young = s.event_generation == Generation::young;
  if (s.event != Event::mark_end || !young) {
    decision.tenuring_threshold.reset();
  } else if (!decision.tenuring_threshold) {
    decision.tenuring_threshold = zgc::tenuring_threshold(s, zgc_options_);
  }
  if (s.event != Event::mark_end) {
    decision.relocation_limit.reset();
  } else if (!decision.relocation_limit) {
    decision.relocation_limit = young ? zgc_options_.young_compaction_limit : zgc_options_.fragmentation_limit;
  }
}

}  // namespace gc::director
