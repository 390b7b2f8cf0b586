/// The default policy: spend a percent more CPU time whenever that saves some percent of the memory. docs/auto.md
/// derives the rule and gives the reasons for the constants.
#include <algorithm>
#include <deque>
#include <utility>

#include "gc/director/pacing.h"
#include "gc/director/policy.h"
#include "gc/director/zgc/rules.h"
#include "gc/director/zgc/tenuring.h"

namespace gc::director {
namespace {

support::Flag<double> weight_flag{"AutoCpuWeight", 2.5, 0.1, 1000,
                                  "Percent of memory that auto must save to spend one percent more CPU time"};

/// With no core to spare, the collector's time is taken from the program.
constexpr double kBusyWeightFactor = 2.5;
/// One idle core counts as this much CPU time of the program's, so that waiting programs are collected too.
constexpr double kIdleCredit = 0.05;
/// Roughly what the VM holds beside its heap.
constexpr Bytes kFixedFootprint = 64_MiB;
/// Less garbage than this is not worth a cycle's pauses, and short programs never collect.
constexpr Bytes kLeastGarbage = 24_MiB;
/// The share of old objects presumed dead although nothing was promoted to replace them.
constexpr double kPresumedOldGarbage = 0.1;

/// A program has gone quiet when a period sees this small a share of the allocation of the busiest one.
constexpr double kQuietShare = 0.05;
constexpr Seconds kQuietPeriod = 2s;
/// However often it does, the majors for that take at most a tenth of a core.
constexpr double kQuietRestPerCost = 10;
constexpr Seconds kUncommitDelay = 3s;
constexpr Seconds kRestAfterStall = 5s;

/// A stall in a shorter cycle is about as long as one paced wait, and is rarer.
constexpr Seconds kShortestPacedCycle = 20ms;
/// A burst may be this many times as fast as the average.
constexpr double kPaceMargin = 4;

/// An age of which more than this share lived through a cycle is taken to be long-lived.
constexpr double kLongLivedSurvival = 0.5;
constexpr int kMostTenuring = 4;

/// The greatest value of the last while.
class RecentPeak {
public:
  explicit RecentPeak(Seconds span) : span_(span) {}

  Bytes update(Seconds now, Bytes value) {
    while (!falling_.empty() && falling_.back().value <= value) falling_.pop_back();
    falling_.push_back({now, value});
    while (now - falling_.front().time > span_) falling_.pop_front();
    return falling_.front().value;
  }
  void forget() { falling_.clear(); }

private:
  struct Sample {
    Seconds time;
    Bytes value;
  };

  Seconds span_;
  std::deque<Sample> falling_;
};

/// Notices that a busy program has nearly stopped allocating, or says that it is idle.
class QuietDetector {
public:
  void update(const Snapshot& s) {
    if (s.event == Event::idle_hint) quiet_until_ = s.now + kQuietPeriod;
    if (s.now - period_start_ < kQuietPeriod) return;
    const Bytes allocated = s.allocated - std::exchange(allocated_before_, s.allocated);
    period_start_ = s.now;
    busiest_ = std::max(busiest_, allocated);
    if (busiest_ >= kLeastGarbage && allocated <= busiest_.scaled(kQuietShare)) quiet_until_ = s.now + kQuietPeriod;
  }

  bool is_quiet(Seconds now) const { return now < quiet_until_; }
  /// It is not quiet again until it has been busy again.
  void acknowledge() {
    quiet_until_ = {};
    busiest_ = {};
  }

private:
  Seconds period_start_{};
  Bytes allocated_before_;
  Bytes busiest_;
  Seconds quiet_until_{};
};

/// The program's own CPU time, and how much of a core it leaves to the collector.
class ProgramClock {
public:
  void update(const Snapshot& s) {
    const Seconds elapsed = s.now - now_;
    if (elapsed < kLeastStep) return;
    const Seconds used = std::max(Seconds{}, s.process_cpu - s.gc_cpu - program_cpu_);
    const double spare = std::clamp(s.config.processors - used / elapsed, 0.0, 1.0);
    spare_ += std::min(1.0, elapsed / kSmoothing) * (spare - spare_);
    time_ += used + kIdleCredit * spare * elapsed;
    program_cpu_ += used;
    now_ = s.now;
  }

  /// With credit for idle time.
  Seconds time() const { return time_; }
  /// From 0 to 1.
  double spare_core() const { return spare_; }

private:
  static constexpr Seconds kLeastStep = 1ms;
  static constexpr Seconds kSmoothing = 500ms;

  Seconds now_{};
  Seconds program_cpu_{};
  Seconds time_{};
  double spare_ = 1;
};

class Auto final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    observe(s);
    // ZGC's rules keep the heap under its limits; ours only ever collect sooner.
    Decision decision = zgc::decide(s, stock_);
    if (decision.collect == Collection::none && !stock_.timers_only && s.used > s.config.min_heap)
      collect_early(s, decision);

    if (s.young.running) decision.pace = pace(s);

    if (s.event == Event::mark_end && s.event_generation == Generation::young)
      decision.tenuring_threshold = tenuring_threshold(s);
    const Bytes recent_peak = recent_use_.update(s.now, s.used);
    if (!s.has_sizing) decision.uncommit = s.now < resting_until_ ? 0_B : surplus(s, recent_peak);
    return decision;
  }

private:
  static constexpr std::string_view kBalance = "Balance";
  static constexpr std::string_view kQuiet = "Quiet";

  void observe(const Snapshot& s) {
    clock_.update(s);
    if (s.young.running && !young_was_running_) {
      young_start_ = clock_.time();
      running_since_ = s.now;
    }
    young_was_running_ = s.young.running;

    if (s.ended(Generation::old)) {
      old_end_ = clock_.time();
      allocated_at_old_end_ = s.allocated;
      if (s.old.last_cycle.cause == kQuiet && !stock_.uncommit_delay_is_given) recent_use_.forget();
    }
    const bool was_paced = s.paced_time > std::exchange(paced_time_, s.paced_time);
    if (s.threads_stalled > 0 || was_paced) resting_until_ = s.now + kRestAfterStall;
    quiet_.update(s);
  }

  void collect_early(const Snapshot& s, Decision& decision) {
    if (!s.can_start_minor()) return;
    const bool may_start_major = s.can_start_major() && !s.has_old_trigger && s.now >= resting_until_;
    if (may_start_major && quiet_.is_quiet(s.now) && s.old.since >= Seconds(kQuietRestPerCost * major_cost(s))) {
      quiet_.acknowledge();
      decision.start(Collection::major, kQuiet);
    } else if (may_start_major && s.allocated > allocated_at_old_end_ && decision.weigh(major_pays(s))) {
      decision.start(Collection::major, kBalance);
    } else if (decision.weigh(pays("Minor Balance", s, s.eden, s.young.cpu_time.mean, clock_.time() - young_start_))) {
      decision.start(Collection::minor, kBalance);
    }
  }

  static double major_cost(const Snapshot& s) { return s.old.cpu_time.mean + s.young.cpu_time.mean; }

  Verdict major_pays(const Snapshot& s) const {
    const Bytes settled = std::min(s.old.used, s.old.last_cycle.used_at_end);
    const Bytes garbage = s.old.used - settled.scaled(1 - kPresumedOldGarbage);
    return pays("Major Balance", s, garbage, major_cost(s), clock_.time() - old_end_);
  }

  /// Is the garbage's share of the memory at least `weight` times the collection's share of the CPU time?
  Verdict pays(std::string_view rule, const Snapshot& s, Bytes garbage, double cost, Seconds program_time) const {
    const double weight = weight_ * (kBusyWeightFactor - (kBusyWeightFactor - 1) * clock_.spare_core());
    const double memory_share = garbage / (s.used + kFixedFootprint);
    const double cpu_share = cost > 0 ? cost / (cost + program_time.count()) : 0;
    // While most objects survive, waiting makes the next cycle dearer rather than rarer, so it must end somewhere.
    const double needed = std::min(weight * cpu_share, weight / (weight + 1));
    return {rule,
            garbage >= kLeastGarbage && memory_share >= needed,
            {{"garbage_mb", garbage.in_mib()},
             {"memory_share", memory_share},
             {"cpu_share", cpu_share},
             {"weight", weight}}};
  }

  /// Many short waits hurt less than the one long stall of a full heap. Empty while the program is far below the pace.
  std::optional<Bytes> pace(const Snapshot& s) const {
    const int workers = std::max(1, s.young.active_workers);
    const Seconds expected{s.young.serial_time.mean + s.young.parallel_time.mean / workers};
    const Seconds elapsed = s.now - running_since_;
    if (std::max(expected, elapsed) < kShortestPacedCycle) return std::nullopt;
    const Bytes pace = pace_to_finish(s.free_below(s.config.max_heap), expected, elapsed);
    return pace.as_double() < kPaceMargin * s.allocation_rate.average ? std::optional(pace) : std::nullopt;
  }

  /// Frequent cycles would copy long-lived objects many times over, so promote the first age that mostly survives.
  int tenuring_threshold(const Snapshot& s) {
    const auto& live = s.young.last_mark.live_by_age;
    const auto before = std::exchange(live_by_age_, live);
    if (const auto given = zgc::given_tenuring_threshold(s, stock_)) return *given;
    int age = 1;
    while (age < kMostTenuring && live[age] <= before[age - 1].scaled(kLongLivedSurvival)) ++age;
    return std::min(age, stock_.max_tenuring_threshold.value_or(zgc::default_max_tenuring_threshold(s.config)));
  }

  /// Committed memory beyond a little more than the recent peak, a step at a time so that no call takes long.
  static Bytes surplus(const Snapshot& s, Bytes recent_peak) {
    return s.event == Event::tick ? std::min(s.committed - recent_peak.scaled(1.1), 32_MiB) : 0_B;
  }

  zgc::Options stock_ = zgc::Options::from_flags();
  double weight_ = *weight_flag;

  ProgramClock clock_;
  Seconds young_start_{};  ///< by that clock, as is the next
  Seconds old_end_{};
  bool young_was_running_ = false;
  Seconds running_since_{};
  Bytes allocated_at_old_end_;

  QuietDetector quiet_;
  Seconds paced_time_{};
  Seconds resting_until_{};
  RecentPeak recent_use_{stock_.uncommit_delay_is_given ? stock_.uncommit_delay : kUncommitDelay};
  std::array<Bytes, kAges> live_by_age_{};  ///< at the last young marking
};

const PolicyKind auto_kind{Role::policy, "auto", make_policy<Auto>, {&weight_flag}};

}  // namespace
}  // namespace gc::director
