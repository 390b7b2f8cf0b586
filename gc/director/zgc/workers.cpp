#include "gc/director/zgc/workers.h"

#include <algorithm>

#include "gc/director/zgc/deadline.h"

namespace gc::director::zgc {
namespace {

Workers all_workers(const Snapshot& s) { return {s.config.young_workers, s.config.old_workers}; }

/// How many old workers one young worker is worth.
double old_per_young(const Snapshot& s) {
  const double old_yield = s.old.reclaimed.mean * s.young.cost();
  const double young_yield = s.young.reclaimed.mean * s.old.cost();
  if (!s.trusted() || (old_yield == 0 && young_yield == 0)) return 1;
  return old_yield >= young_yield * s.config.old_workers ? s.config.old_workers : old_yield / young_yield;
}

int whole_workers(double wanted, int most) { return std::clamp(static_cast<int>(wanted), 1, most); }

}  // namespace

Workers share_workers(const Snapshot& s, int young, Collection collection) {
  const HeapConfig& config = s.config;
  if (s.threads_stalled > 0) return all_workers(s);
  // Only a stall raises them that high; let those cycles finish at full speed.
  if (s.young.active_workers + s.old.active_workers > config.concurrent_workers)
    return {std::max(1, s.young.active_workers), std::max(1, s.old.active_workers)};

  const double ratio = old_per_young(s);
  const int old = whole_workers(young * ratio, config.old_workers);
  if (young + old <= config.concurrent_workers) return {young, old};

  const int young_share = whole_workers(config.concurrent_workers / (1 + ratio), config.young_workers);
  const int old_share = whole_workers(config.concurrent_workers - young_share, config.old_workers);
  // A major's young cycle runs before its old one, so it may borrow the old workers.
  if (collection == Collection::major) return {std::max(young, old_share), old_share};
  return s.old.running ? Workers{young_share, old_share} : Workers{young, old};
}

Workers starting_workers(const Snapshot& s, const Options& options, Collection collection) {
  if (!options.dynamic_workers) return all_workers(s);
  return share_workers(s, std::max(soft_deadline(s).workers, hard_deadline(s, options).workers), collection);
}

std::optional<Workers> resized_workers(const Snapshot& s, const Options& options) {
  if (!options.dynamic_workers || !s.young.running || !s.trusted()) return std::nullopt;
  const Deadline deadline = semi_hard_deadline(s);
  if (!deadline.verdict.fires) return std::nullopt;

  // Twice the shortfall, since part of the cycle has already run short-handed.
  const int active = s.young.active_workers;
  const int wanted = std::min(s.config.young_workers, active + 2 * std::max(0, deadline.workers - active));
  return share_workers(s, wanted, Collection::minor);
}

}  // namespace gc::director::zgc
