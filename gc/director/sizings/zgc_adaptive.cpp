#include "gc/director/sizings/zgc_adaptive.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "gc/director/policy.h"
#include "gc/director/sizings/recent.h"

namespace gc::director::zgc_adaptive {
namespace {

// All are ZGC's; docs/sizing.md says which are unconfirmed.
constexpr double kConcerningShare = 0.2;
constexpr double kScarceShare = 0.08;
constexpr double kCriticalShare = 0.05;
constexpr double kSharePerIntensity = 0.25 / 10;
constexpr Seconds kIntervalTimesIntensity = 5s;
constexpr Seconds kWarmUp = 3s;
constexpr double kShrinkStep = 0.2;
constexpr double kProactiveFactor = 0.95;
constexpr double kLeastOverUsed = 1.1;
constexpr double kWorkersPerGoal = 1.5;

support::Flag<double> intensity_flag{"ZGCIntensity", 5, 0.1, 100,
                                     "How hard the sizing zgc-adaptive collects; more gives a smaller heap"};

/// Erlang's C formula: the chance that a task finds every server busy.
double chance_of_waiting(int servers, double utilisation) {
  const double offered = servers * utilisation;
  double blocking = 1;
  for (int n = 1; n <= servers; ++n) blocking = offered * blocking / (n + offered * blocking);
  return blocking / (1 - utilisation * (1 - blocking));
}

/// A process that takes more than its share of whatever is scarce should use the other resource.
double balance(const Surroundings& around) {
  return 1 + std::clamp(around.of_used_memory - around.of_busy_cpu + (1 - around.available) - around.load, -0.2, 2.0);
}

/// On a loaded machine, collecting makes the program's threads queue.
double latency_factor(const Surroundings& around) {
  const double utilisation = std::min(around.load + 0.05, 0.99);
  const double waiting = std::min(1.0, 100 * chance_of_waiting(around.processors, utilisation));
  return 1 / std::min(5.0, 1 + waiting / (1 - utilisation));
}

double ratio_or(double fallback, double part, double whole) {
  return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : fallback;
}

class AdaptiveSizing final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    Decision decision;
    if (target_ == 0_B) target_ = s.config.initial_heap;
    if (s.event == Event::cycle_end) resize(s, decision);
    decision.target = target_;
    decision.most_young_workers = most_workers_;
    return decision;
  }

private:
  /// Since a generation's previous cycle ended.
  struct Period {
    Seconds length;
    Seconds gc_cpu;
    Seconds process_cpu;
    Seconds machine_cpu;

    Period operator+(const Period& other) const {
      return {length + other.length, gc_cpu + other.gc_cpu, process_cpu + other.process_cpu,
              machine_cpu + other.machine_cpu};
    }
    double gc_share() const { return ratio_or(0, gc_cpu.count(), process_cpu.count()); }
  };

  struct Past {
    Period totals{};  ///< at its last cycle's end
    Recent<Period> periods;
  };

  void resize(const Snapshot& s, Decision& decision) {
    const Period period = end_period(s);
    if (period.length <= 0s) return;
    const Surroundings around = surroundings(s, period);
    intensities_.add(intensity(base_, around));
    const double now = std::max(intensities_.latest(), intensities_.sum() / intensities_.size());
    const Goals wanted = goals(now, around);
    const double cores_used = std::min<double>(period.process_cpu / period.length, s.config.processors);
    most_workers_ = static_cast<int>(std::ceil(kWorkersPerGoal * std::min(1.0, wanted.cpu_share) * cores_used));

    const std::string& why = s.of(s.event_generation).last_cycle.cause;
    if (why == cause::kProactive) {
      target_ = std::max(target_.scaled(kProactiveFactor), s.used);
    } else if (why == cause::kAllocationRate || why == cause::kHighUsage || why == cause::kWarmup) {
      const Costs costs = costs_of(s.event_generation);
      const double warmth = std::min(1.0, s.now / kWarmUp);
      const Bytes for_rate = (1_B).scaled(s.allocation_rate.average * warmth * warmth / (std::numbers::pi * now));
      const Bytes least =
          std::max(s.used.scaled(kLeastOverUsed), for_rate).scaled(1 / memory_pressure(base_, around.available));
      target_ = next_target(target_, costs, wanted, warmth,
                            {std::max(least, s.config.min_heap), s.soft_max_heap, s.config.max_heap - s.committed});
      decision.weigh({"Adaptive Heap",
                      true,
                      {{"intensity", now},
                       {"share", costs.latest_share},
                       {"mean_share", costs.mean_share},
                       {"wanted_share", wanted.cpu_share},
                       {"interval_s", costs.mean_interval.count()},
                       {"wanted_interval_s", wanted.interval.count()}}});
    }
    decision.uncommit = s.committed - target_;
  }

  Period end_period(const Snapshot& s) {
    Seconds cpu = s.of(s.event_generation).last_cycle.gc_cpu;
    if (s.event_generation == Generation::young) {
      young_cpu_ += cpu;
    } else {
      cpu += young_cpu_;
      young_fraction_ = young_cpu_ > 0s ? young_cpu_ / cpu : 1;
      young_cpu_ = {};
    }
    Past& past = past_[s.event_generation];
    const Period before = std::exchange(past.totals, {s.now, {}, s.process_cpu, s.machine.cpu_busy});
    const Seconds process_cpu = s.process_cpu - before.process_cpu;
    // The machine's clock did not start with ours.
    const Seconds machine_cpu = before.length > 0s ? s.machine.cpu_busy - before.machine_cpu : process_cpu;
    past.periods.add({s.now - before.length, cpu, process_cpu, machine_cpu});
    return past.periods.latest();
  }

  Costs costs_of(Generation generation) const {
    const Recent<Period>& periods = past_[generation].periods;
    const Period all = periods.sum();
    return {periods.latest().gc_share(), all.gc_share() / (generation == Generation::young ? young_fraction_ : 1),
            all.length / periods.size()};
  }

  /// Memory that the system does not report counts as plentiful.
  Surroundings surroundings(const Snapshot& s, const Period& period) const {
    const support::MachineState& machine = s.machine;
    const double total = machine.memory_total.as_double();  // the container's limit, if that is less
    const double limit = machine.container_limit.as_double();
    const double available =
        std::min(machine.memory_available > 0_B ? ratio_or(1, machine.memory_available.as_double(), total) : 1,
                 1 - ratio_or(0, machine.container_usage.as_double(), limit));
    const Seconds capacity = machine.cpu_capacity * period.length;
    const Seconds busy = std::min(period.machine_cpu, capacity);
    return {.available = available,
            .resident = ratio_or(0, machine.resident.as_double(), total),
            .of_used_memory =
                ratio_or(0, (target_ + (machine.resident - s.committed)).as_double(), (1 - available) * total),
            .of_busy_cpu = ratio_or(0, period.process_cpu.count(), busy.count()),
            .load = ratio_or(0, busy.count(), capacity.count()),
            .processors = s.config.processors};
  }

  double base_ = *intensity_flag;
  Bytes target_;  ///< the snapshot's is in whole pages, which would swallow small steps
  std::optional<int> most_workers_;
  Recent<double> intensities_;
  PerGeneration<Past> past_;
  Seconds young_cpu_{};        ///< since the last old cycle
  double young_fraction_ = 1;  ///< of the collector's CPU time, as of that cycle
};

const PolicyKind adaptive_kind{
    Role::sizing, "zgc-adaptive", make_policy<AdaptiveSizing>, {&intensity_flag}, Lineage::zgc_variant};

}  // namespace

double memory_pressure(double base, double available) {
  const double steepness = std::max(base, 2.0);
  if (available >= kConcerningShare) return 1;
  if (available < kScarceShare)
    return std::pow(steepness, 1 + (kScarceShare - available) / (kScarceShare - kCriticalShare));
  return 1 + (steepness - 1) * std::pow((kConcerningShare - available) / (kConcerningShare - kScarceShare), 2);
}

double intensity(double base, const Surroundings& surroundings) {
  const double scarcity =
      std::clamp((kConcerningShare - surroundings.available) / (kConcerningShare - kScarceShare), 0.0, 1.0);
  const auto unless_scarce = [&](double factor) { return factor < 1 ? std::lerp(factor, 1.0, scarcity) : factor; };
  return base * memory_pressure(base, surroundings.available) *
         std::sqrt(unless_scarce(balance(surroundings)) * unless_scarce(latency_factor(surroundings)));
}

Goals goals(double intensity, const Surroundings& surroundings) {
  const double room = std::max(0.0, 1 - surroundings.resident / (1 - kCriticalShare));
  const double ease =
      std::clamp((surroundings.available - kCriticalShare) / (kConcerningShare - kCriticalShare), 0.0, 1.0);
  return {kSharePerIntensity * intensity, kIntervalTimesIntensity / intensity * room * ease};
}

Bytes next_target(Bytes target, const Costs& costs, const Goals& goals, double warmth, const Limits& limits) {
  const auto candidate = [&](double share) {
    const double error = std::max(share - goals.cpu_share, (goals.interval - costs.mean_interval).count());
    const double smooth = 1 / (1 + std::exp(-error));
    const double factor = 0.5 + std::lerp(std::min(2.0, std::max(smooth, 0.5 + error)), smooth, warmth);
    const Bytes size =
        factor > 1 ? target + std::min(target, limits.uncommitted).scaled(factor - 1) : target.scaled(factor);
    return std::min(std::max(size, limits.least), limits.most);
  };
  const auto [smaller, larger] = std::minmax({candidate(costs.latest_share), candidate(costs.mean_share)});
  if (smaller > target) return smaller;
  return larger < target ? target - (target - larger).scaled(kShrinkStep) : target;
}

}  // namespace gc::director::zgc_adaptive
