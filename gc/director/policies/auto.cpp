/// The default policy: spend a percent more CPU time whenever that saves some percent of the memory. docs/auto.md
/// derives the rule and gives the reasons for the constants.
#include <algorithm>
#include <cmath>
#include <utility>

#include "gc/director/auto/brake.h"
#include "gc/director/auto/price.h"
#include "gc/director/auto/quiet_detector.h"
#include "gc/director/auto/recent_peak.h"
#include "gc/director/auto/survivors.h"
#include "gc/director/policy.h"
#include "gc/director/zgc/rules.h"
#include "gc/director/zgc/tenuring.h"

namespace gc::director::automatic {
namespace {

support::Flag<bool> pacing_flag{"AutoPacing", true, "Let auto slow a program that outruns the collector"};

/// With no core to spare, the collector's time is taken from the program.
constexpr double kBusyWeightFactor = 2.5;
/// The weight falls to this share of itself as the last memory goes.
constexpr double kLeastPlenty = 0.05;
/// At the usual weight, less garbage than this is not worth a cycle's pauses, and short programs never collect.
constexpr Bytes kLeastGarbage = 24_MiB;
// For a minor, the weight is multiplied by one of these. Memory under the recent peak is committed anyway, while more
// must be faulted in, and then stays for seconds.
constexpr double kFreeMemoryFactor = 4;
constexpr double kNewMemoryFactor = 0.6;
/// Not all of it, so that the peak can fall.
constexpr double kFreeShareOfPeak = 0.95;
/// The share of old objects presumed dead although nothing was promoted to replace them.
constexpr double kPresumedOldGarbage = 0.1;

// Objects that last cost the same whenever they are collected. These bound their part of a young cycle's time, since
// a cycle also has roots to scan.
constexpr double kMostLastingShare = 0.95;
constexpr Seconds kMostTimePerMib = 1500us;

/// However often a program goes quiet, the majors for that take at most a tenth of a core.
constexpr double kQuietRestPerCost = 10;
constexpr Seconds kUncommitDelay = 3s;
constexpr Seconds kRestAfterStall = 5s;

/// ZGC's three majors of cause Warmup are only there to measure what one costs, which any major does.
Snapshot warmed_by_any_major(Snapshot s) {
  if (s.old.cycles_finished > 0) s.warmup_majors = Snapshot::kWarmupMajors;
  return s;
}

class Auto final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    observe(s);
    // ZGC's rules keep the heap under its limits; ours only ever collect sooner.
    Decision decision = zgc::decide(warmed_by_any_major(s), stock_);
    const Bytes recent_peak = recent_use_.update(s.now, s.used, plenty(s) < 1 ? 0s : uncommit_delay_);
    const Bytes overshoot = allocated_in_cycle_.update(s.now, s.young.last_cycle.allocated, uncommit_delay_);
    if (decision.collect == Collection::none && !stock_.timers_only && s.used > s.config.min_heap)
      collect_early(s, recent_peak.scaled(kFreeShareOfPeak) - overshoot, decision);
    const bool starts_major = decision.collect == Collection::major && decision.cause == kBalance;
    if (paces_) decision.pace = brake_.pace(s, program_, weight(s), recent_peak, starts_major);
    if (s.event == Event::mark_end && s.event_generation == Generation::young)
      decision.tenuring_threshold = tenuring_threshold(s);
    if (!s.has_sizing) decision.uncommit = surplus(s, recent_peak);
    return decision;
  }

private:
  static constexpr std::string_view kBalance = "Balance";
  static constexpr std::string_view kQuiet = "Quiet";

  void observe(const Snapshot& s) {
    program_.update(s);
    if (s.young.running && !young_was_running_) young_start_ = program_.time();
    young_was_running_ = s.young.running;
    if (s.old.running && !old_was_running_) old_start_ = program_.time();
    old_was_running_ = s.old.running;

    if (s.ended(Generation::old)) {
      allocated_at_old_end_ = s.allocated;
      if (s.old.last_cycle.cause == kQuiet && !stock_.uncommit_delay_is_given) recent_use_.forget();
    }
    if (s.threads_stalled > 0) resting_until_ = s.now + kRestAfterStall;
    quiet_.update(s);
  }

  bool is_resting(const Snapshot& s) const { return s.now < resting_until_ && plenty(s) == 1; }

  double weight(const Snapshot& s) const { return weight_ * std::max(plenty(s), kLeastPlenty); }

  void collect_early(const Snapshot& s, Bytes free_up_to, Decision& decision) {
    if (!s.can_start_minor()) return;
    const bool may_start_major = s.can_start_major() && !s.has_old_trigger && !is_resting(s);
    if (may_start_major && quiet_.is_quiet(s.now) && s.old.since >= kQuietRestPerCost * major_cost(s)) {
      quiet_.acknowledge();
      decision.start(Collection::major, kQuiet);
    } else if (may_start_major && s.allocated > allocated_at_old_end_ && decision.weigh(major_pays(s))) {
      decision.start(Collection::major, kBalance);
    } else if (decision.weigh(minor_pays(s, free_up_to))) {
      decision.start(Collection::minor, kBalance);
    }
  }

  Verdict minor_pays(const Snapshot& s, Bytes free_up_to) const {
    const double factor = s.used < free_up_to ? kFreeMemoryFactor : kNewMemoryFactor;
    return pays("Minor Balance", s, factor, s.eden, minor_cost(s), program_.time() - young_start_);
  }

  /// Only the part that fewer cycles would save.
  Seconds minor_cost(const Snapshot& s) const {
    const Seconds whole{s.young.cpu_time.mean};
    return whole - survivors_.lasting_share() *
                       std::min(kMostLastingShare * whole, s.young.last_mark.live.in_mib() * kMostTimePerMib);
  }

  static Seconds major_cost(const Snapshot& s) { return Seconds{s.old.cpu_time.mean + s.young.cpu_time.mean}; }

  Verdict major_pays(const Snapshot& s) const {
    const Cycle& last = s.old.last_cycle;
    const Bytes settled = std::min(s.old.used, last.used_at_start - last.result.reclaimed);
    const Bytes garbage = s.old.used - settled.scaled(1 - kPresumedOldGarbage);
    return pays("Major Balance", s, 1, garbage, major_cost(s), program_.time() - old_start_);
  }

  /// Is the garbage's share of the memory at least the weight times the collection's share of the CPU time?
  Verdict pays(std::string_view rule, const Snapshot& s, double factor, Bytes garbage, Seconds cost,
               Seconds program_time) const {
    const double w = weight(s) * factor * (kBusyWeightFactor - (kBusyWeightFactor - 1) * program_.spare_core());
    const double memory_share = garbage / footprint(s);
    const double cpu_share = cost > 0s ? cost / (cost + program_time) : 0;
    // While most objects survive, waiting makes the next cycle dearer rather than rarer, so it must end somewhere.
    const double needed = std::min(w * cpu_share, w / (w + 1));
    const Bytes least = kLeastGarbage.scaled(std::sqrt(weight(s) * std::max(factor, 1.0) / kUsualWeight));
    return {
        rule,
        garbage >= least && memory_share >= needed,
        {{"garbage_mb", garbage.in_mib()}, {"memory_share", memory_share}, {"cpu_share", cpu_share}, {"weight", w}}};
  }

  int tenuring_threshold(const Snapshot& s) {
    const int most = stock_.max_tenuring_threshold.value_or(zgc::default_max_tenuring_threshold(s.config));
    const int advised = std::min(survivors_.advise(s.young.last_mark), most);
    const int threshold = zgc::given_tenuring_threshold(s, stock_).value_or(advised);
    survivors_.promoted_from(threshold);
    return threshold;
  }

  /// Committed memory beyond a little more than the recent peak, a step at a time so that no call takes long.
  Bytes surplus(const Snapshot& s, Bytes recent_peak) const {
    const Bytes kept = recent_peak.scaled(1 + 0.1 * plenty(s));
    return s.event == Event::tick && !is_resting(s) ? std::min(s.committed - kept, 32_MiB) : 0_B;
  }

  zgc::Options stock_ = zgc::Options::from_flags();
  double weight_ = weight_from_flags();
  Seconds uncommit_delay_ = stock_.uncommit_delay_is_given ? stock_.uncommit_delay : kUncommitDelay;
  bool paces_ = *pacing_flag;

  ProgramMeter program_;
  Seconds young_start_{};  ///< by the program's time, as is the next
  Seconds old_start_{};
  bool young_was_running_ = false;
  bool old_was_running_ = false;
  Bytes allocated_at_old_end_;

  Survivors survivors_;
  Brake brake_;
  QuietDetector quiet_;
  Seconds resting_until_{};
  RecentPeak recent_use_;
  RecentPeak allocated_in_cycle_;
};

const PolicyKind auto_kind{
    Role::policy, "auto", make_policy<Auto>, {&memory_priority_flag, &cpu_weight_flag, &pacing_flag}};

}  // namespace
}  // namespace gc::director::automatic
