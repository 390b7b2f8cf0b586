#include "gc/director/sizings/g1.h"

#include <fmt/core.h>

#include <algorithm>

#include "gc/director/collector_flags.h"
#include "gc/director/policy.h"

namespace gc::director::g1 {
namespace {

using support::Flag;

constexpr Options kDefaults;
constexpr std::string_view kPeriodicCause = "G1 Periodic Collection";

Flag<std::int64_t> time_ratio_flag{"GCTimeRatio", 12, 0, 1'000'000,
                                   "Grow the heap while collection takes over 1/(1 + this) of the time"};
Flag<std::int64_t> expand_flag{"G1ExpandByPercentOfAvailable", 20, 0, 100,
                               "The usual step of growth, in percent of the room left below -Xmx"};
Flag<bool> scale_flag{"G1ScaleWithHeapPauseTimeThreshold", kDefaults.scale_threshold,
                      "Grow more readily while the heap is under half of -Xmx"};
Flag<std::int64_t> pauses_flag{"G1MinPausesOverThresholdForGrowth", kDefaults.pauses_for_growth, 1, Expansion::kWindow,
                               "Young cycles that must exceed GCTimeRatio's share before the heap grows"};
Flag<std::int64_t> min_free_flag{"MinHeapFreeRatio", 40, 0, 100, "After a major, grow until this percentage is free"};
Flag<std::int64_t> max_free_flag{"MaxHeapFreeRatio", 70, 0, 100,
                                 "After a major, shrink until at most this percentage is free"};
Flag<std::string> shrink_flag{
    "G1ShrinkAfter",
    "major",
    {"major", "full"},
    "Apply the free ratios after every major (JDK 12 on), or only after full ones (JDK 9-11)"};
Flag<std::int64_t> interval_flag{"G1PeriodicGCInterval", 0, 0, 1'000'000'000'000,
                                 "Milliseconds without a collection after which a major starts; 0 is off"};
Flag<double> load_flag{"G1PeriodicGCSystemLoadThreshold", 0, 0, 1'000'000,
                       "No periodic collection while the one-minute load is above this; 0 is off"};
Flag<bool> concurrent_flag{"G1PeriodicGCInvokesConcurrent", kDefaults.periodic_is_concurrent,
                           "Periodic collections are ordinary majors, not full ones"};

void check_flags(support::Problems& problems) {
  if (*min_free_flag > *max_free_flag)
    problems.errors.push_back(
        fmt::format("MinHeapFreeRatio ({}) must not exceed MaxHeapFreeRatio ({})", *min_free_flag, *max_free_flag));
}

const support::FlagCheck flag_check{check_flags};

/// How much of the usual step to take: a fifth to twice, by how far the share of time is over its limit.
double step_factor(double excess, double limit) {
  if (excess < limit) return std::max(0.2, excess / limit);
  if (excess > 1.5 * limit) return std::min(2.0, 1 + (excess - 1.5 * limit) / (2 * limit));
  return 1;
}

class G1Sizing final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    Decision decision;
    Bytes target = has_started_ ? s.target : s.config.initial_heap;
    has_started_ = true;

    if (s.event == Event::cycle_end) {
      // Allocation does not wait for the target, so the heap may have outgrown it.
      const Bytes needed = (s.used + s.config.headroom()).rounded_up(kPageSize);
      target = std::max(target, needed);
      // A major that stops the world has no young cycle to count its time.
      const bool is_young = s.event_generation == Generation::young;
      if (is_young || stops_the_world_) target += expand(s, target, decision);
      if (!is_young && (options_.shrink_after_every_major || s.old.last_cycle.is_full))
        target = resize(s, target, needed, decision);
    }
    decision.target = target;

    if (options_.periodic_interval > 0s && s.now >= next_periodic_check_) {
      next_periodic_check_ = s.now + options_.periodic_interval;
      if (decision.weigh(periodic(s, options_))) {
        decision.start(Collection::major, kPeriodicCause);
        decision.promote_all = !options_.periodic_is_concurrent;
      }
    }
    return decision;
  }

private:
  struct Interval {
    Seconds paused;
    Seconds length;

    double share() const { return paused < length ? paused / length : 1; }
  };

  Bytes expand(const Snapshot& s, Bytes target, Decision& decision) {
    // A pause of G1's takes every core, so concurrent work counts as the pause that would do as much.
    const Cycle& cycle = s.of(s.event_generation).last_cycle;
    const Seconds concurrent_work = stops_the_world_ ? 0s : cycle.gc_cpu;
    const Interval last{concurrent_work / s.config.processors + cycle.pause_time + cycle.stall_time,
                        cycle.end - last_end_};
    last_end_ = cycle.end;
    if (recent_.size() == Expansion::kWindow) recent_.erase(recent_.begin());
    recent_.push_back(last);
    Interval all{};
    for (const Interval& each : recent_) all = {all.paused + each.paused, all.length + each.length};

    const Bytes growth = expansion_.after_cycle(last.share(), all.share(), target, s.config, options_);
    decision.weigh({"G1 Expansion",
                    growth > 0_B,
                    {{"short_share", last.share()}, {"long_share", all.share()}, {"growth_mb", growth.in_mib()}}});
    return note_growth(growth, decision);
  }

  Bytes resize(const Snapshot& s, Bytes target, Bytes needed, Decision& decision) const {
    const Bytes wanted = within_free_ratios(target, s.used - s.eden, s.config, options_);
    if (wanted >= target) return target + note_growth(wanted - target, decision);

    const Bytes aligned = (target - wanted).rounded_down(kPageSize);
    const Bytes attempted = std::min(aligned, target - needed);
    decision.sizing_notes.push_back(
        fmt::format("Shrink the heap. requested shrinking amount: {}B aligned shrinking amount: {}B attempted "
                    "shrinking amount: {}B",
                    (target - wanted).count(), aligned.count(), attempted.count()));
    decision.uncommit = s.committed - (target - attempted);
    return target - attempted;
  }

  /// Gives the growth in whole pages.
  static Bytes note_growth(Bytes growth, Decision& decision) {
    const Bytes aligned = growth.rounded_up(kPageSize);
    if (growth > 0_B)
      decision.sizing_notes.push_back(fmt::format(
          "Expand the heap. requested expansion amount: {}B expansion amount: {}B", growth.count(), aligned.count()));
    return aligned;
  }

  Options options_ = Options::from_flags();
  bool stops_the_world_ = collector_stops_the_world();
  bool has_started_ = false;
  Expansion expansion_;
  std::vector<Interval> recent_;
  Seconds last_end_{};
  Seconds next_periodic_check_{};
};

const PolicyKind g1_kind{Role::sizing,
                         "g1",
                         make_policy<G1Sizing>,
                         {&time_ratio_flag, &expand_flag, &scale_flag, &pauses_flag, &min_free_flag, &max_free_flag,
                          &shrink_flag, &interval_flag, &load_flag, &concurrent_flag}};

}  // namespace

Options Options::from_flags() {
  return {.time_ratio = static_cast<double>(*time_ratio_flag),
          .expand_share = static_cast<double>(*expand_flag) / 100,
          .scale_threshold = *scale_flag,
          .pauses_for_growth = static_cast<int>(*pauses_flag),
          .min_free = static_cast<double>(*min_free_flag) / 100,
          .max_free = static_cast<double>(*max_free_flag) / 100,
          .shrink_after_every_major = *shrink_flag == "major",
          .periodic_interval = *interval_flag * 1ms,
          .periodic_load_limit = *load_flag,
          .periodic_is_concurrent = *concurrent_flag};
}

Bytes Expansion::after_cycle(double short_share, double long_share, Bytes target, const HeapConfig& config,
                             const Options& options) {
  const Bytes room = config.max_heap - target;
  if (room == 0_B) {
    *this = {};
    return 0_B;
  }
  const double limit = 1 / (1 + options.time_ratio);
  const double fullness = target / (config.max_heap / 2);
  const double threshold = options.scale_threshold && fullness <= 1 ? std::max(0.01, limit * fullness) : limit;

  if (short_share > threshold) {
    ++count_;
    sum_ += short_share;
  }
  const bool window_is_full = age_ == kWindow;
  if (count_ != options.pauses_for_growth && !(window_is_full && long_share > threshold)) {
    if (count_ > 0 && ++age_ > kWindow) *this = {};
    return 0_B;
  }

  const double excess = (window_is_full ? long_share : sum_ / count_) - threshold;
  const Bytes growth = target < config.initial_heap / 4
                           ? (config.initial_heap - target) / 2
                           : std::min(target, room.scaled(options.expand_share)).scaled(step_factor(excess, limit));
  *this = {};
  return std::min(std::max(growth, kPageSize), room);
}

Bytes within_free_ratios(Bytes target, Bytes occupied, const HeapConfig& config, const Options& options) {
  const auto capacity_leaving = [&](double free) {
    return occupied >= config.max_heap.scaled(1 - free) ? config.max_heap : occupied.scaled(1 / (1 - free));
  };
  return std::clamp(target, capacity_leaving(options.min_free),
                    std::max(config.min_heap, capacity_leaving(options.max_free)));
}

Verdict periodic(const Snapshot& s, const Options& options) {
  const Seconds idle = s.young.running ? 0s : std::min(s.young.since, s.old.since);
  const bool is_loaded = options.periodic_load_limit > 0 && s.machine.load_average > options.periodic_load_limit;
  return {
      "G1 Periodic",
      s.can_start_major() && idle >= options.periodic_interval && !is_loaded,
      {{"idle_s", idle.count()}, {"interval_s", options.periodic_interval.count()}, {"load", s.machine.load_average}}};
}

}  // namespace gc::director::g1
