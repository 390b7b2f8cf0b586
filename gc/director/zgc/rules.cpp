#include "gc/director/zgc/rules.h"

#include <limits>

#include "gc/director/zgc/deadline.h"

namespace gc::director::zgc {
namespace {

// All constants are ZGC's.
constexpr double kSmallShare = 0.05;
constexpr double kWarmupStep = 0.1;
constexpr double kProactiveGrowth = 0.1;
constexpr Seconds kProactiveQuietTime = 5min;
/// A cycle is assumed to halve throughput, and may cost 1% of it overall: 0.5 / 0.01 - 1.
constexpr double kProactiveRestPerCost = 49;

bool young_is_small(const Snapshot& s) { return s.young.used <= s.target.scaled(kSmallShare); }

bool usage_is_high(const Snapshot& s) { return s.free_below(s.target) <= s.target.scaled(kSmallShare); }

bool minor_cannot_help(const Snapshot& s) { return young_is_small(s) && usage_is_high(s); }

Verdict timer(std::string_view rule, Seconds since, Seconds interval) {
  return {rule, interval > 0s && since >= interval, {{"since_s", since.count()}, {"interval_s", interval.count()}}};
}

double cost_per_byte(const GenerationSnapshot& generation) {
  const double reclaimed = generation.reclaimed.mean;
  return reclaimed > 0 ? generation.cost() / reclaimed : std::numeric_limits<double>::infinity();
}

bool allocation_rate_fires(Decision& decision, const Snapshot& s, const Options& options) {
  if (!s.trusted() || young_is_small(s) || s.stalled_for_old) return false;
  if (!options.dynamic_workers) return decision.weigh(static_deadline(s, options));
  return decision.weigh(soft_deadline(s).verdict) || decision.weigh(hard_deadline(s, options).verdict);
}

std::optional<std::string_view> major_cause(Decision& decision, const Snapshot& s, const Options& options) {
  if (options.major_interval > 0s && decision.weigh(major_timer(s, options))) return cause::kTimer;
  if (options.timers_only) return std::nullopt;
  if (!s.warm() && decision.weigh(major_warmup(s))) return cause::kWarmup;
  if (s.warm() && options.proactive && !s.has_old_trigger && decision.weigh(major_proactive(s)))
    return cause::kProactive;
  return std::nullopt;
}

std::optional<std::string_view> minor_cause(Decision& decision, const Snapshot& s, const Options& options) {
  if (options.minor_interval > 0s && decision.weigh(minor_timer(s, options))) return cause::kTimer;
  if (options.timers_only) return std::nullopt;
  if (allocation_rate_fires(decision, s, options)) return cause::kAllocationRate;
  if (decision.weigh(minor_high_usage(s))) return cause::kHighUsage;
  return std::nullopt;
}

}  // namespace

Verdict major_timer(const Snapshot& s, const Options& options) {
  return timer("Major Timer", s.old.since, options.major_interval);
}

Verdict minor_timer(const Snapshot& s, const Options& options) {
  return timer("Minor Timer", s.young.since, options.minor_interval);
}

Verdict major_warmup(const Snapshot& s) {
  const Bytes threshold = s.target.scaled(kWarmupStep * (s.warmup_majors + 1));
  return {"Major Warmup",
          !s.warm() && s.used >= threshold,
          {{"used_mb", s.used.in_mib()}, {"threshold_mb", threshold.in_mib()}}};
}

Verdict major_proactive(const Snapshot& s) {
  const Bytes threshold = s.old.last_cycle.heap_used_at_end + s.target.scaled(kProactiveGrowth);
  const bool worthwhile = s.used >= threshold || s.old.since >= kProactiveQuietTime;
  const Seconds rest{kProactiveRestPerCost * (s.young.cost() + s.old.cost())};
  return {"Major Proactive",
          s.warm() && worthwhile && s.old.since >= rest,
          {{"used_mb", s.used.in_mib()},
           {"threshold_mb", threshold.in_mib()},
           {"since_s", s.old.since.count()},
           {"rest_s", rest.count()}}};
}

Verdict minor_high_usage(const Snapshot& s) {
  return {"Minor High Usage",
          usage_is_high(s) && !young_is_small(s),
          {{"free_mb", s.free_below(s.target).in_mib()},
           {"young_mb", s.young.used.in_mib()},
           {"limit_mb", s.target.scaled(kSmallShare).in_mib()}}};
}

Verdict upgrade_to_major(const Snapshot& s) {
  // Garbage in the old generation takes room from the young one, so minors come sooner than they need to.
  const Bytes old_garbage = s.old.used - s.old.last_mark.live;
  const double young_price = cost_per_byte(s.young);
  const double old_price = cost_per_byte(s.old);
  const double extra_per_minor = std::isinf(young_price) ? young_price : young_price * old_garbage.as_double();

  const bool has_paid_for_itself = s.minors_since_major > 0 && extra_per_minor * s.minors_since_major > s.old.cost();
  const bool old_is_cheaper = old_price < young_price;
  return {"Upgrade To Major",
          s.trusted() && (has_paid_for_itself || old_is_cheaper || minor_cannot_help(s)),
          {{"extra_per_minor_s", extra_per_minor},
           {"minors", static_cast<double>(s.minors_since_major)},
           {"old_cost_s", s.old.cost()},
           {"young_s_per_gb", young_price * (1_GiB).as_double()},
           {"old_s_per_gb", old_price * (1_GiB).as_double()},
           {"urgent", static_cast<double>(minor_cannot_help(s))}}};
}

Decision decide(const Snapshot& s, const Options& options) {
  Decision decision;
  if (const auto why = s.can_start_major() ? major_cause(decision, s, options) : std::nullopt) {
    decision.start(Collection::major, *why);
  } else if (const auto why = s.can_start_minor() ? minor_cause(decision, s, options) : std::nullopt) {
    decision.start(Collection::minor, *why);
    if (!s.can_start_major() || options.timers_only) return decision;
    if (s.has_old_trigger ? s.trusted() && minor_cannot_help(s) : decision.weigh(upgrade_to_major(s)))
      decision.start(Collection::major, cause::kAllocationRate);
  }
  return decision;
}

}  // namespace gc::director::zgc
