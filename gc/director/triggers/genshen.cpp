#include "gc/director/triggers/genshen.h"

#include <algorithm>

#include "gc/director/policy.h"

namespace gc::director::genshen {
namespace {

using support::Flag;

constexpr double kFirstGrowth = 0.5;  // Shenandoah's

/// The thresholds as OpenJDK has had them, in the units of their flags.
struct Version {
  std::string_view name;
  double min_growth;
  double remaining;
  double ignore;
  std::int64_t patience;
  double guess;
};
constexpr Version kProposed{"proposed", 50, 25, 10, 50, 6.25};
constexpr Version kVersions[] = {{"jdk25", 12.5, 0, 10, 50, 6.25}, kProposed, {"merged", 50, 35, 40, 100, 16}};

Flag<std::string> version_flag{
    "GenShenThresholds",
    "proposed",
    {"jdk25", "proposed", "merged"},
    "The defaults of genshen's flags: JDK 25's, or PR 28561's as first proposed or as merged"};
Flag<double> min_growth_flag{"ShenandoahMinOldGenGrowthPercent", kProposed.min_growth, 0, 1000,
                             "Least growth over the old live set that starts an old cycle"};
Flag<double> remaining_flag{"ShenandoahMinOldGenGrowthRemainingHeapPercent", kProposed.remaining, 0, 100,
                            "Growth into this percentage of the rest of the heap also does; 0 is off"};
Flag<double> ignore_flag{"ShenandoahIgnoreOldGrowthBelowPercentage", kProposed.ignore, 0, 100,
                         "Ignore growth while the old generation holds less of the heap than this"};
Flag<std::int64_t> patience_flag{"ShenandoahDoNotIgnoreGrowthAfterYoungCycles", kProposed.patience, 0, 1'000'000'000,
                                 "Young cycles since the last old one after which no growth is ignored"};
Flag<double> guess_flag{"ShenandoahInitialOldLivePercent", kProposed.guess, 0, 100,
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

/// Runs again for each trigger, since a replay has no command line.
void take_version_defaults() {
  const Version& version = *std::ranges::find(kVersions, *version_flag, &Version::name);
  min_growth_flag.set_default(version.min_growth);
  remaining_flag.set_default(version.remaining);
  ignore_flag.set_default(version.ignore);
  patience_flag.set_default(version.patience);
  guess_flag.set_default(version.guess);
}

const support::FlagCheck version_check{[](support::Problems&) { take_version_defaults(); }};

std::unique_ptr<Policy> make_genshen() {
  take_version_defaults();
  return make_policy<GenShen>();
}

const PolicyKind genshen_kind{
    Role::old_trigger,
    "genshen",
    make_genshen,
    {&version_flag, &min_growth_flag, &remaining_flag, &ignore_flag, &patience_flag, &guess_flag, &interval_flag}};

}  // namespace

Bytes threshold(Bytes live, Bytes heap, double growth, double remaining_share) {
  const Bytes grown = live.scaled(1 + growth);
  if (remaining_share == 0) return grown;
  return std::min({grown, live + (heap - live).scaled(remaining_share), heap});
}

}  // namespace gc::director::genshen
