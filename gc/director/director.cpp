#include "gc/director/director.h"

#include <algorithm>

#include "gc/director/policies/oppzgc.h"
#include "gc/director/zgc/tenuring.h"
#include "gc/director/zgc/workers.h"
#include "support/log.h"

namespace gc::director {
namespace {

const support::Log director_log{"gc", "director"};
const support::Log init_log{"gc", "init"};

std::string_view name_of(Collection collection) { return collection == Collection::major ? "Major" : "Minor"; }

std::unique_ptr<Policy> make_selected_policy() {
  const PolicyKind& kind = selected_policy();
  init_log.info("GC Policy: {}", kind.name);
  for (const support::FlagBase* flag : kind.own_flags) init_log.info("{}: {}", flag->name(), flag->value_text());
  return kind.make();
}

void drop_impossible_collection(Decision& decision, const Snapshot& s) {
  if (decision.collect == Collection::none) return;
  if (decision.collect == Collection::major ? s.can_start_major() : s.can_start_minor()) return;
  director_log.debug("Dropped {} ({}): its generation is busy", name_of(decision.collect), decision.cause);
  decision.start(Collection::none, "");
  decision.workers.reset();
}

/// Whatever a policy asks for, the collector gets values that it can use.
void keep_within_limits(Decision& decision, const Snapshot& s) {
  if (auto& workers = decision.workers)
    workers = {std::clamp(workers->young, 1, s.config.young_workers),
               std::clamp(workers->old, 1, s.config.old_workers)};
  if (auto& threshold = decision.tenuring_threshold) threshold = std::clamp(*threshold, 0, kAges - 1);
  if (auto& limit = decision.relocation_limit) limit = std::clamp(*limit, 0.0, 1.0);
  if (auto& uncommit = decision.uncommit)
    uncommit = std::min(*uncommit, s.committed - std::max(s.used, s.config.min_heap));
}

void log_decision(const Decision& decision) {
  if (director_log.enabled(support::Level::debug))
    for (const Verdict& verdict : decision.reasons) director_log.debug("Rule {}", verdict.text());
  if (const auto& workers = decision.workers) {
    if (decision.collect == Collection::none) {
      director_log.debug("Resize to {} young and {} old workers", workers->young, workers->old);
    } else {
      director_log.debug("Start {} ({}) with {} young and {} old workers", name_of(decision.collect), decision.cause,
                         workers->young, workers->old);
    }
  }
  if (decision.tenuring_threshold) director_log.debug("Tenuring threshold {}", *decision.tenuring_threshold);
  if (decision.uncommit > 0_B) director_log.debug("Uncommit {:.0f}M", decision.uncommit->in_mib());
}

}  // namespace

Director::Director(const HeapConfig& config, Bytes soft_max_heap)
    : Director(config, soft_max_heap, make_selected_policy()) {}

Director::Director(const HeapConfig& config, Bytes soft_max_heap, std::unique_ptr<Policy> policy)
    : zgc_options_(zgc::Options::from_flags()),
      statistics_(config, soft_max_heap, oppzgc::Options::from_flags().delta),
      uncommitter_(zgc_options_.uncommit_delay),
      policy_(std::move(policy)) {}

Decision Director::decide(Event event, const Reading& reading) {
  const Snapshot& snapshot = statistics_.snapshot(event, reading);
  Decision decision = policy_->decide(snapshot);
  drop_impossible_collection(decision, snapshot);
  fill_in_as_zgc(decision, snapshot);
  keep_within_limits(decision, snapshot);
  log_decision(decision);
  return decision;
}

Decision Director::mark_ended(Generation generation, const MarkResult& result, const Reading& reading) {
  statistics_.mark_ended(generation, result);
  return decide(Event::mark_end, reading);
}

Decision Director::cycle_ended(Generation generation, const CycleResult& result, const Reading& reading) {
  statistics_.cycle_ended(generation, result, reading);
  return decide(Event::cycle_end, reading);
}

void Director::fill_in_as_zgc(Decision& decision, const Snapshot& s) {
  if (!decision.workers) {
    decision.workers = decision.collect == Collection::none ? zgc::resized_workers(s, zgc_options_)
                                                            : zgc::starting_workers(s, zgc_options_, decision.collect);
  }

  const Bytes uncommit = zgc_options_.uncommit ? uncommitter_.due(s) : 0_B;
  if (!decision.uncommit) decision.uncommit = uncommit;

  if (s.event != Event::mark_end) return;
  const bool young = s.event_generation == Generation::young;
  if (young && !decision.tenuring_threshold) decision.tenuring_threshold = zgc::tenuring_threshold(s, zgc_options_);
  if (!decision.relocation_limit)
    decision.relocation_limit = young ? zgc_options_.young_compaction_limit : zgc_options_.fragmentation_limit;
}

}  // namespace gc::director
