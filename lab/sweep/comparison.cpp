#include "lab/sweep/comparison.h"

#include <set>

namespace lab {
namespace {

constexpr const char* kLeadingMetrics[] = {
    "wall_s",       "cpu_s",        "peak_rss_mb", "peak_used_mb", "mean_committed_mb", "gc_cpu_s",
    "minor_cycles", "major_cycles", "stalls",      "delay_max_ms", "lbo_wall",          "lbo_cpu"};

std::optional<double> value_in(const Metrics& metrics, const std::string& name) {
  if (const auto found = metrics.find(name); found != metrics.end()) return found->second;
  // A cause that a log does not mention started no collection.
  const bool is_cause = name.starts_with("minor.") || name.starts_with("major.");
  return is_cause && metrics.contains("major_cycles") ? std::optional(0.0) : std::nullopt;
}

}  // namespace

Comparison::Comparison(const Sweep& sweep)
    : configurations_(sweep.plan().method.configurations.size()),
      programs_(sweep.plan().method.programs.size()),
      is_simulated_(sweep.plan().method.is_simulated),
      entries_by_pair_(configurations_ * programs_) {
  for (std::size_t number = 0; number < sweep.plan().job_count(); ++number) {
    const Job job = sweep.plan().job(number);
    if (sweep.plan().leaves_out(job)) continue;
    entries_by_pair_[job.program * configurations_ + job.configuration].push_back(entries_.size());
    entries_.push_back({job, sweep.result(job).value_or(Result{.failure = "it has not finished"})});
  }
  for (const Configuration& configuration : sweep.plan().method.configurations) vms_.push_back(configuration.vm);
  find_common_programs(sweep.plan().method);
  add_overhead("lbo_wall", "wall_s", "pause_total_ms", 1e-3);
  add_overhead("lbo_cpu", "cpu_s", "gc_cpu_s", 1);
  list_metrics();
  find_frontier();
}

/// Cai et al., "Distilling the Real Cost of Production Garbage Collectors": a program with no collector would cost no
/// more than its cheapest configuration does once the collector's visible part is taken out. So a run's cost over that
/// is a lower bound on its overhead. Each VM has its own, or its compiler's deficit would be charged to its collector.
void Comparison::add_overhead(const std::string& name, const std::string& total, const std::string& collectors,
                              double scale) {
  for (std::size_t program = 0; program < programs_; ++program) {
    std::map<std::string, std::vector<std::vector<SplitCost>>> costs_by_vm;
    for (std::size_t configuration = 0; configuration < configurations_; ++configuration) {
      std::vector<SplitCost>& costs = costs_by_vm[vms_[configuration]].emplace_back();
      for (const std::size_t number : entries_of(configuration, program))
        if (const Metrics& metrics = entries_[number].result.metrics; metrics.contains(total))
          costs.push_back({metrics.at(total), scale * value_in(metrics, collectors).value_or(0)});
    }
    std::map<std::string, double> ideals;
    for (const auto& [vm, costs] : costs_by_vm) ideals[vm] = distilled_cost(costs);
    for (std::size_t configuration = 0; configuration < configurations_; ++configuration)
      for (const std::size_t number : entries_of(configuration, program))
        if (Metrics& metrics = entries_[number].result.metrics;
            metrics.contains(total) && ideals[vms_[configuration]] > 0)
          metrics[name] = metrics.at(total) / ideals[vms_[configuration]];
  }
}

void Comparison::find_common_programs(const Method& method) {
  std::set<std::size_t> working;
  for (const Entry& entry : entries_)
    if (entry.result.failure.empty() && !method.never_collects(entry.job)) working.insert(entry.job.configuration);
  if (!working.empty()) baseline_ = *working.begin();
  for (std::size_t program = 0; program < programs_; ++program)
    if (std::ranges::all_of(working, [&](std::size_t configuration) { return has_run(configuration, program); }))
      common_programs_.push_back(program);
}

void Comparison::list_metrics() {
  std::set<std::string> names;
  for (const Entry& entry : entries_)
    for (const auto& [name, value] : entry.result.metrics) names.insert(name);
  for (const char* name : kLeadingMetrics)
    if (names.erase(name) != 0) metrics_.emplace_back(name);
  metrics_.insert(metrics_.end(), names.begin(), names.end());
}

void Comparison::find_frontier() {
  std::vector<CostPair> costs;
  for (std::size_t configuration = 0; configuration < configurations_; ++configuration)
    costs.emplace_back(geomean(configuration, memory_metric()), geomean(configuration, "cpu_s"));
  for (const CostPair& own : costs) is_on_frontier_.push_back(is_unbeaten(own, costs));
}

std::string Comparison::memory_metric() const { return is_simulated_ ? "mean_committed_mb" : "peak_rss_mb"; }

std::size_t Comparison::failures(std::size_t configuration, std::size_t program) const {
  return std::ranges::count_if(entries_of(configuration, program),
                               [&](std::size_t number) { return !entries_[number].result.failure.empty(); });
}

Estimate Comparison::estimate(std::size_t configuration, std::size_t program, const std::string& metric) const {
  std::vector<double> samples;
  for (const std::size_t number : entries_of(configuration, program))
    if (const auto value = value_in(entries_[number].result.metrics, metric)) samples.push_back(*value);
  return estimate_median(std::move(samples));
}

double Comparison::geomean(std::size_t configuration, const std::string& metric) const {
  std::vector<double> medians;
  for (const std::size_t program : common_programs_) medians.push_back(estimate(configuration, program, metric).median);
  return geometric_mean(medians);
}

}  // namespace lab
