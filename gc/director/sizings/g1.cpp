#include "gc/director/sizings/g1.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gc/director/collector_flags.h"

namespace gc::director::g1 {
namespace {

using support::Flag;

constexpr Options kDefaults;
constexpr std::string_view kPeriodicCause = "G1 Periodic Collection";

Flag<std::int64_t> time_ratio_flag{
    "GCTimeRatio", 12, 0, 1'000'000,
    "Grow the heap while collection takes over 1/(1 + this) of the time; 24 under g1-cpu"};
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

/// Moves the target toward `wanted` in whole pages, but not below `needed`.
Bytes resize(const Snapshot& s, Bytes target, Bytes wanted, Bytes needed, Decision& decision) {
  if (wanted >= target) {
    const Bytes aligned = (wanted - target).rounded_up(kPageSize);
    if (wanted > target)
      decision.sizing_notes.push_back(
          fmt::format("Expand the heap. requested expansion amount: {}B expansion amount: {}B",
                      (wanted - target).count(), aligned.count()));
    return target + aligned;
  }

  const Bytes aligned = (target - wanted).rounded_down(kPageSize);
  const Bytes attempted = std::min(aligned, target - needed);
  decision.sizing_notes.push_back(
      fmt::format("Shrink the heap. requested shrinking amount: {}B aligned shrinking amount: {}B attempted "
                  "shrinking amount: {}B",
                  (target - wanted).count(), aligned.count(), attempted.count()));
  decision.uncommit = s.committed - (target - attempted);
  return target - attempted;
}

class PauseTimeSizing final : public Sizing {
public:
  PauseTimeSizing() : Sizing(Options::from_flags()) {}

private:
  Bytes adjusted(const Snapshot& s, Bytes target, double short_share, double long_share, Decision& decision) override {
    const Bytes growth = expansion_.after_cycle(short_share, long_share, target, s.config, options_);
    decision.weigh({"G1 Expansion",
                    growth > 0_B,
                    {{"short_share", short_share}, {"long_share", long_share}, {"growth_mb", growth.in_mib()}}});
    return target + growth;
  }

  Expansion expansion_;
};

const PolicyKind g1_kind{Role::sizing, "g1", make_policy<PauseTimeSizing>,
                         shared_flags_and({&scale_flag, &pauses_flag, &shrink_flag})};

}  // namespace

std::vector<const support::FlagBase*> shared_flags_and(std::initializer_list<const support::FlagBase*> own) {
  std::vector<const support::FlagBase*> flags{&time_ratio_flag, &expand_flag, &min_free_flag,  &max_free_flag,
                                              &interval_flag,   &load_flag,   &concurrent_flag};
  flags.insert(flags.end(), own);
  return flags;
}

Seconds pause_time(const Cycle& cycle, const HeapConfig& config, bool stops_the_world) {
  return (stops_the_world ? 0s : cycle.gc_cpu) / config.processors + cycle.pause_time + cycle.stall_time;
}

double scaled_to_heap(double share, Bytes target, Bytes max_heap) {
  const double fullness = target / (max_heap / 2);
  return fullness <= 1 ? std::max(0.01, share * fullness) : share;
}

Sizing::Sizing(const Options& options) : options_(options), stops_the_world_(collector_stops_the_world()) {}

Decision Sizing::decide(const Snapshot& s) {
  Decision decision;
  decision.target = s.event == Event::cycle_end ? after_cycle(s, decision) : current_target(s);
  has_started_ = true;
  if (options_.periodic_interval > 0s && s.now >= next_periodic_check_) {
    next_periodic_check_ = s.now + options_.periodic_interval;
    if (decision.weigh(periodic(s, options_))) {
      decision.start(Collection::major, kPeriodicCause);
      decision.promote_all = !options_.periodic_is_concurrent;
    }
  }
  return decision;
}

Bytes Sizing::after_cycle(const Snapshot& s, Decision& decision) {
  // Allocation does not wait for the target, so the heap may have outgrown it.
  const Bytes needed = (s.used + s.config.headroom()).rounded_up(kPageSize);
  Bytes target = std::max(current_target(s), needed);
  const Cycle& cycle = s.of(s.event_generation).last_cycle;
  const Seconds paused = pause_time(cycle, s.config, stops_the_world_);

  // A major that stops the world has no young cycle to count its time.
  const bool is_young = s.event_generation == Generation::young;
  if (is_young || stops_the_world_) {
    recent_.add({paused + std::exchange(old_pause_time_, {}), cycle.end - std::exchange(last_end_, cycle.end)});
    target = resize(s, target, adjusted(s, target, recent_.latest().share(), recent_.sum().share(), decision), needed,
                    decision);
  } else if (options_.counts_old_cycles) {
    old_pause_time_ = paused;
  }
  if (is_young || !(options_.shrink_after_every_major || cycle.is_full)) return target;
  return resize(s, target, within_free_ratios(target, s.used - s.eden, s.config, options_), needed, decision);
}

Options Options::from_flags() {
  return {.time_ratio = static_cast<double>(*time_ratio_flag),
          .is_time_ratio_given = time_ratio_flag.is_set(),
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
  const double threshold = options.scale_threshold ? scaled_to_heap(limit, target, config.max_heap) : limit;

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
