#include "gc/director/policies/go.h"

#include <algorithm>

#include "gc/director/policy.h"
#include "gc/director/zgc/rules.h"

namespace gc::director::go {
namespace {

using support::Flag;

// All are Go's.
constexpr Bytes kLeastGoal = 4_MiB;
constexpr double kLimitShare = 0.97;
constexpr double kEarliestTrigger = 0.7;
constexpr double kLatestTrigger = 0.95;
/// The collector is meant to have a quarter of the processors, and so the program three times as many.
constexpr double kProgramPerCollector = 3;
constexpr double kRetainedOverGoal = 1.1;

Flag<std::int64_t> growth_flag{"GOGC", 100, 1, 1'000'000, "Percent by which the heap may grow over the live set"};
Flag<Bytes> limit_flag{"GOMEMLIMIT", 0_B, "Memory of the whole process that the pacer tries to stay under; 0 is off"};

class GoPacer final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.ended(Generation::old)) {
      measure(s, s.live(), s.young.last_cycle.allocated + s.old.last_cycle.allocated, s.old.last_cycle);
    } else if (s.ended(Generation::young) && s.has_old_trigger) {
      measure(s, s.young.last_mark.live, s.young.last_mark.allocated_during_marking, s.young.last_cycle);
    }
    // Garbage that a collection leaves in its pages counts as live, since starting again at once would not free it.
    if (s.ended(Generation::old) || (s.ended(Generation::young) && s.has_old_trigger)) live_ = s.used - s.eden;

    Decision decision;
    const Bytes goal = std::min(s.has_sizing ? s.target : own_goal(s), s.soft_max_heap - s.config.headroom());
    if (!s.has_sizing) decision.target = goal;
    if (!s.has_sizing && s.ended(Generation::old)) decision.uncommit = s.committed - goal.scaled(kRetainedOverGoal);

    if (!s.can_start_minor() || (!s.has_old_trigger && !s.can_start_major())) return decision;
    const double cons_mark = *std::max_element(cons_mark_.begin(), cons_mark_.end());
    const Bytes trigger = trigger_point(live_, goal, scanned_, cons_mark);
    if (s.can_start_major() && zgc::major_timer(s, stock_).fires) {
      decision.start(Collection::major, cause::kTimer);
    } else if (zgc::minor_timer(s, stock_).fires) {
      decision.start(Collection::minor, cause::kTimer);
    } else if (!stock_.timers_only && decision.weigh({"Pacer",
                                                      s.used >= trigger && s.eden > 0_B,
                                                      {{"used_mb", s.used.in_mib()},
                                                       {"trigger_mb", trigger.in_mib()},
                                                       {"goal_mb", goal.in_mib()},
                                                       {"cons_mark", cons_mark}}})) {
      decision.start(s.has_old_trigger ? Collection::minor : Collection::major, "Pacer");
    }
    return decision;
  }

private:
  Bytes own_goal(const Snapshot& s) const {
    const Bytes goal = std::max(heap_goal(live_, growth_), s.config.min_heap);
    if (limit_ == 0_B) return goal;
    return std::min(goal, (limit_ - (s.machine.resident - s.committed)).scaled(kLimitShare));
  }

  void measure(const Snapshot& s, Bytes scanned, Bytes allocated, const Cycle& cycle) {
    scanned_ = scanned;
    if (scanned == 0_B || cycle.duration() <= 0s) return;
    const double share = std::min(0.99, cycle.gc_cpu / cycle.duration() / s.config.processors);
    cons_mark_[samples_++ % cons_mark_.size()] = allocated / scanned * share / (1 - share);
  }

  zgc::Options stock_ = zgc::Options::from_flags();
  double growth_ = static_cast<double>(*growth_flag) / 100;
  Bytes limit_ = *limit_flag;

  Bytes live_;
  Bytes scanned_;
  std::array<double, 5> cons_mark_{};
  std::size_t samples_ = 0;
};

const PolicyKind go_kind{Role::policy, "go", make_policy<GoPacer>, {&growth_flag, &limit_flag}};

}  // namespace

Bytes heap_goal(Bytes live, double growth) { return std::max(live.scaled(1 + growth), kLeastGoal); }

Bytes trigger_point(Bytes live, Bytes goal, Bytes to_scan, double cons_mark) {
  const Bytes room = goal - live;
  return std::clamp(goal - to_scan.scaled(kProgramPerCollector * cons_mark), live + room.scaled(kEarliestTrigger),
                    live + room.scaled(kLatestTrigger));
}

}  // namespace gc::director::go
