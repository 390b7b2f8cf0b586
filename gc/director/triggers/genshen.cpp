#include "gc/director/triggers/genshen.h"

#include <algorithm>

#include "gc/director/policy.h"

namespace gc::director::genshen {
namespace {

using support::Flag;

constexpr double kFirstGrowth = 0.5;  // Shenandoah's

Flag<double> min_growth_flag{"ShenandoahMinOldGenGrowthPercent", 50, 0, 1000,
                             "Least growth over the old live set that starts an old cycle; JDK 25 has 12.5"};
Flag<double> remaining_flag{"ShenandoahMinOldGenGrowthRemainingHeapPercent", 25, 0, 100,
                            "Growth into this percentage of the rest of the heap also does; 0 is off, as in JDK 25"};
Flag<double> ignore_flag{"ShenandoahIgnoreOldGrowthBelowPercentage", 10, 0, 100,
                         "Ignore growth while the old generation holds less of the heap than this"};
Flag<std::int64_t> patience_flag{"ShenandoahDoNotIgnoreGrowthAfterYoungCycles", 50, 0, 1'000'000'000,
                                 "Young cycles since the last old one after which no growth is ignored"};
Flag<double> guess_flag{"ShenandoahInitialOldLivePercent", 6.25, 0, 100,
                        "The old live set that is assumed until it is measured, in percent of the heap"};
Flag<std::int64_t> interval_flag{"ShenandoahGuaranteedOldGCInterval", 600'000, 0, 1'000'000'000'000,
                                 "Most milliseconds between old cycles; 0 is off"};

class GenShen final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.ended(Generation::old) && s.old.last_cycle.cause != cause::kWarmup) {
      live_ = s.old.last_mark.live;
      growth_ = std::max(min_growth_, live_ == 0_B ? kFirstGrowth : growth_ / 2);
    }

    Decision decision;
    if (!s.can_start_major()) return decision;
    if (interval_ > 0s && s.old.since >= interval_) {
      decision.start(Collection::major, cause::kTimer);
    } else if (s.ended(Generation::young) && decision.weigh(has_grown(s))) {
      decision.start(Collection::major, "Old Growth");
    }
    return decision;
  }

private:
  Verdict has_grown(const Snapshot& s) const {
    const Bytes live = live_ == 0_B ? s.target.scaled(guess_) : live_;
    const Bytes limit = threshold(live, s.target, growth_, remaining_share_);
    const bool is_ignored = s.old.used < s.target.scaled(ignored_share_) && s.minors_since_major < patience_;
    return {"Old Growth",
            s.old.used > limit && !is_ignored,
            {{"old_mb", s.old.used.in_mib()},
             {"live_mb", live.in_mib()},
             {"threshold_mb", limit.in_mib()},
             {"ignored", static_cast<double>(is_ignored)}}};
  }

  double min_growth_ = *min_growth_flag / 100;
  double remaining_share_ = *remaining_flag / 100;
  double ignored_share_ = *ignore_flag / 100;
  std::int64_t patience_ = *patience_flag;
  double guess_ = *guess_flag / 100;
  Seconds interval_ = *interval_flag * 1ms;

  Bytes live_;  ///< 0 until a marking has found some
  double growth_ = std::max(min_growth_, kFirstGrowth);
};

const PolicyKind genshen_kind{
    Role::old_trigger,
    "genshen",
    make_policy<GenShen>,
    {&min_growth_flag, &remaining_flag, &ignore_flag, &patience_flag, &guess_flag, &interval_flag}};

}  // namespace

Bytes threshold(Bytes live, Bytes heap, double growth, double remaining_share) {
  const Bytes grown = live.scaled(1 + growth);
  if (remaining_share == 0) return grown;
  return std::min({grown, live + (heap - live).scaled(remaining_share), heap});
}

}  // namespace gc::director::genshen
