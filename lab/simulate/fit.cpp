#include "lab/simulate/fit.h"

#include <algorithm>

#include "lab/common/error.h"
#include "lab/simulate/survival.h"

namespace lab {
namespace {

using namespace support::literals;

/// The trace has the run's own noise already. This much more lets seeds show how much chance decides.
constexpr double kFittedNoise = 0.1;

struct Weighted {
  double value;
  double weight;
};

/// 0 if there is no weight.
double weighted_median(std::vector<Weighted> samples) {
  std::ranges::sort(samples, {}, &Weighted::value);
  double half = 0;
  for (const Weighted& sample : samples) half += sample.weight / 2;
  for (const Weighted& sample : samples)
    if (sample.weight > 0 && (half -= sample.weight) <= 0) return sample.value;
  return 0;
}

/// Least squares with no negative term, by coordinate descent. Errors are relative, or a few long cycles would decide
/// what the many short ones cost.
model::Costs fit_cycle_costs(const std::vector<History::CycleCost>& cycles) {
  constexpr int kRounds = 5000;
  constexpr double kClockNoise = 0.002;
  using Terms = std::array<double, 4>;
  const auto terms_of = [](const History::CycleCost& cycle) {
    return cycle.is_young ? Terms{1, cycle.live, cycle.used, 0} : Terms{1, 0, 0, cycle.live};
  };
  std::array<Terms, 4> products{};
  Terms targets{};
  std::vector<Weighted> serial_shares;
  std::vector<Weighted> waits;
  std::vector<Weighted> pauses;
  for (const History::CycleCost& cycle : cycles) {
    if (!cycle.is_young && cycle.used == 0) continue;  // it had nothing to do, which says nothing of the others
    const Terms terms = terms_of(cycle);
    const double weight = 1 / std::pow(cycle.cpu + kClockNoise, 2);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      targets[i] += weight * terms[i] * cycle.cpu;
      for (std::size_t j = 0; j < terms.size(); ++j) products[i][j] += weight * terms[i] * terms[j];
    }
    serial_shares.push_back({cycle.serial_share, cycle.cpu});
    waits.push_back({cycle.waiting, 1});
    pauses.push_back({cycle.pauses, 1});
  }

  Terms factors{};
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < factors.size(); ++i) {
      double unexplained = targets[i];
      for (std::size_t j = 0; j < factors.size(); ++j) unexplained -= products[i][j] * factors[j];
      if (products[i][i] > 0) factors[i] = std::max(0.0, factors[i] + unexplained / products[i][i]);
    }
  }
  return {.fixed = Seconds(factors[0]),
          .young_per_live_mib = Seconds(factors[1]),
          .young_per_used_mib = Seconds(factors[2]),
          // If no old marking found anything, the young ones are the best guide.
          .old_per_live_mib = Seconds(products[3][3] > 0 ? factors[3] : factors[1]),
          .serial_share = std::max(0.0, weighted_median(serial_shares)),
          .waiting = Seconds(weighted_median(waits)),
          .pauses = Seconds(weighted_median(pauses))};
}

/// What a MiB of allocation takes of `resource`, in memory that the heap had already, and how much more in new memory.
/// A policy that lets the heap grow pays the second often, so it must not be taken for part of the program.
struct AllocationCost {
  AllocationCost(const std::vector<History::Slice>& slices, double History::Slice::* resource) : resource_(resource) {
    constexpr double kLeastShare = 0.05;
    std::array<std::vector<Weighted>, 2> samples;
    std::array<double, 2> bytes{};
    for (const History::Slice& slice : slices) {
      if (slice.allocated == 0) continue;
      const bool is_new = slice.committed > slice.allocated / 2;
      samples[is_new].push_back({slice.*resource / slice.allocated, slice.allocated});
      bytes[is_new] += slice.allocated;
    }
    if (std::min(bytes[0], bytes[1]) < kLeastShare * (bytes[0] + bytes[1])) return;
    reused = weighted_median(samples[0]);
    extra = std::max(0.0, weighted_median(samples[1]) - reused);
  }

  /// Had the slice committed nothing.
  double net(const History::Slice& slice) const {
    const double gross = slice.*resource_;
    return std::max(gross - extra * slice.committed, std::min(gross, reused * slice.allocated));
  }

  double reused = 0;
  double extra = 0;

private:
  double History::Slice::* resource_;
};

}  // namespace

Workload fit_workload(const History& history) {
  if (history.young_cycles.empty() || history.slices.empty())
    throw Error("no cycle ended in it, so nothing says what lives. Record a longer run, or one with a smaller -Xmx");
  const Survival survival(history.young_cycles);
  const AllocationCost time(history.slices, &History::Slice::duration);
  const AllocationCost cpu(history.slices, &History::Slice::program_cpu);

  Workload workload{.cores = history.last.config.processors,
                    .heap = history.last.config.max_heap,
                    .noise = kFittedNoise,
                    .costs = fit_cycle_costs(history.costs)};
  workload.costs.commit_cpu_per_mib = Seconds(cpu.extra);
  workload.costs.commit_delay_per_mib = Seconds(time.extra);

  double position = 0;
  for (const History::Slice& slice : history.slices) {
    constexpr double kShortestPhase = 1e-4;
    const double duration = std::max(time.net(slice), kShortestPhase);
    const double rate = slice.allocated / duration;
    position += slice.allocated;
    workload.phases.push_back({Seconds(duration),
                               {.allocation_per_second = (1_MiB).scaled(rate),
                                .window = (1_MiB).scaled(survival.window()),
                                .long_lived = (1_MiB).scaled(survival.long_lived_at(position)),
                                .turnover = survival.hazard() * rate,
                                .busy_cores = std::min<double>(cpu.net(slice) / duration, workload.cores),
                                .neighbour_cores = slice.neighbour_cpu / slice.duration,
                                .growth_share = 1}});
    workload.duration += Seconds(duration);
  }
  return workload;
}

}  // namespace lab
