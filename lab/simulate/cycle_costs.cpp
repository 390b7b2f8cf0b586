#include "lab/simulate/cycle_costs.h"

#include "lab/simulate/weighted_median.h"

namespace lab {
namespace {

constexpr double kClockNoise = 0.002;

/// Least squares with no negative term, by coordinate descent. Errors are relative, or a few long cycles would decide
/// what the many short ones cost.
model::Costs least_squares(const std::vector<History::CycleCost>& cycles) {
  constexpr int kRounds = 5000;
  using Terms = std::array<double, 4>;
  const auto terms_of = [](const History::CycleCost& cycle) {
    return cycle.is_young ? Terms{1, cycle.live, cycle.used, 0} : Terms{1, 0, 0, cycle.live};
  };
  std::array<Terms, 4> products{};
  Terms targets{};
  for (const History::CycleCost& cycle : cycles) {
    if (!cycle.is_young && cycle.used == 0) continue;  // it had nothing to do, which says nothing of the others
    const Terms terms = terms_of(cycle);
    const double weight = 1 / std::pow(cycle.cpu + kClockNoise, 2);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      targets[i] += weight * terms[i] * cycle.cpu;
      for (std::size_t j = 0; j < terms.size(); ++j) products[i][j] += weight * terms[i] * terms[j];
    }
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
          .old_per_live_mib = Seconds(products[3][3] > 0 ? factors[3] : factors[1])};
}

}  // namespace

model::Costs fit_cycle_costs(const History& history, const Contention& contention) {
  std::vector<Weighted> serial_shares;
  std::vector<Weighted> marking_shares;
  std::vector<Weighted> pauses;
  double waited = 0;
  double outside_cycles = history.last.gc_cpu.count();
  for (const History::CycleCost& cycle : history.costs) {
    outside_cycles -= cycle.cpu;
    if (!cycle.is_young && cycle.used == 0) continue;
    serial_shares.push_back({cycle.serial_share, cycle.cpu});
    if (cycle.is_young) marking_shares.push_back({cycle.marking_share, cycle.cpu});
    waited += cycle.own_time * cycle.threads * contention.speed_of(cycle) - cycle.cpu;
    pauses.push_back({cycle.pauses, 1});
  }
  model::Costs costs = least_squares(history.costs);
  costs.serial_share = std::max(0.0, weighted_median(serial_shares));
  costs.marking_share = std::max(0.0, weighted_median(marking_shares));
  costs.director_cores = std::clamp(outside_cycles / history.last.now.count(), 0.0, 1.0);
  // Most cycles wait for no thread and a few for long, so the median would be 0.
  costs.waiting = Seconds(std::max(0.0, waited / static_cast<double>(pauses.size())));
  costs.pauses = Seconds(weighted_median(pauses));
  return costs;
}

double cost_factor_at(double position, std::span<const History::CycleCost> cycles, const model::Costs& costs) {
  constexpr std::ptrdiff_t kNeighbours = 2;
  constexpr double kMostFactor = 10;
  const std::ptrdiff_t next =
      std::ranges::partition_point(cycles, [&](const auto& cycle) { return cycle.position < position; }) -
      cycles.begin();
  double real = kClockNoise;
  double predicted = kClockNoise;
  for (auto i = std::max<std::ptrdiff_t>(0, next - kNeighbours); i < std::min(next + kNeighbours, std::ssize(cycles));
       ++i) {
    real += cycles[i].cpu;
    predicted += costs.of(cycles[i].is_young, cycles[i].live, cycles[i].used).count();
  }
  return std::clamp(real / predicted, 1 / kMostFactor, kMostFactor);
}

}  // namespace lab
