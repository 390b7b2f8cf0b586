#include "lab/simulate/fit.h"

#include <algorithm>

#include "lab/common/error.h"
#include "lab/simulate/cycle_costs.h"
#include "lab/simulate/survival.h"
#include "lab/simulate/weighted_median.h"

namespace lab {
namespace {

using namespace support::literals;

/// The trace has the run's own noise already. This much more lets seeds show how much chance decides.
constexpr double kFittedNoise = 0.1;
constexpr double kShortestPhase = 1e-4;

/// How much more of a resource a MiB of allocation takes in new memory than in memory that the heap had already. A
/// policy that lets the heap grow pays that often, so it must not be taken for part of the program.
///
/// Only slices close in time are compared, since a heap grows most while the program's code is still cold.
double fault_cost(std::span<const History::Slice> slices, std::span<const double> resource) {
  constexpr std::size_t kReach = 10;
  constexpr std::size_t kFewestPairs = 20;
  const auto is_new = [](const History::Slice& slice) { return slice.committed > slice.allocated / 2; };
  std::vector<Weighted> differences;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].allocated <= 0 || !is_new(slices[i])) continue;
    double reused_resource = 0;
    double reused = 0;
    for (std::size_t j = i - std::min(i, kReach); j < std::min(i + kReach + 1, slices.size()); ++j) {
      if (is_new(slices[j]) || slices[j].allocated < slices[i].allocated / 4) continue;
      reused_resource += resource[j];
      reused += slices[j].allocated;
    }
    if (reused > 0)
      differences.push_back({resource[i] / slices[i].allocated - reused_resource / reused, slices[i].allocated});
  }
  return differences.size() < kFewestPairs ? 0 : std::max(0.0, weighted_median(differences));
}

/// Takes the cost of page faults out of each slice's use of a resource, and returns that cost for a MiB.
Seconds remove_faults(std::span<const History::Slice> slices, std::span<double> resource) {
  const double cost = fault_cost(slices, resource);
  for (std::size_t i = 0; i < slices.size(); ++i)
    resource[i] = std::max(resource[i] - cost * slices[i].committed, resource[i] / 4);
  return Seconds(cost);
}

}  // namespace

Workload fit_workload(const History& history) {
  if (history.young_cycles.empty())
    throw Error("no cycle ended in it, so nothing says what lives. Record a longer run, or one with a smaller -Xmx");
  const std::span slices = history.slices;
  const Survival survival(history);
  const Contention contention(history);
  Workload workload{.cores = history.last.config.processors,
                    .heap = history.last.config.max_heap,
                    .noise = kFittedNoise,
                    .is_detailed = true,
                    .costs = fit_cycle_costs(history, contention),
                    .machine = history.machine};

  std::vector<double> durations;
  std::vector<double> cpu_times;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    durations.push_back(contention.alone(i).duration);
    cpu_times.push_back(std::max(0.0, slices[i].program_cpu));
  }
  workload.costs.commit_delay_per_mib = remove_faults(slices, durations);
  workload.costs.commit_cpu_per_mib = remove_faults(slices, cpu_times);
  std::vector<History::CycleCost> cycles = history.costs;
  std::ranges::sort(cycles, {}, &History::CycleCost::start);

  double position = 0;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    const History::Slice& slice = slices[i];
    const double duration = std::max(durations[i], kShortestPhase);
    const double rate = slice.allocated / duration;
    const Survival::State lives = survival.at(position += slice.allocated, slice);
    workload.phases.push_back(
        {.duration = Seconds(duration),
         .load = {.allocation_per_second = (1_MiB).scaled(rate),
                  .window = (1_MiB).scaled(lives.window),
                  .long_lived = (1_MiB).scaled(lives.long_lived),
                  .turnover = lives.hazard * rate,
                  .busy_cores = std::min<double>(cpu_times[i] / duration, workload.cores),
                  .neighbour_cores = std::clamp<double>(slice.neighbour_cpu / std::max(slice.duration, kShortestPhase),
                                                        0, workload.cores),
                  .growth_share = 1,
                  .waiting_threads = contention.alone(i).waiting_threads,
                  .compiler_share = contention.alone(i).compiler_share,
                  .native = (1_MiB).scaled(slice.native)},
         .cost_factor = cost_factor_at(position, cycles, workload.costs),
         .is_system_gc = slice.is_system_gc});
    workload.duration += Seconds(duration);
  }
  return workload;
}

}  // namespace lab
