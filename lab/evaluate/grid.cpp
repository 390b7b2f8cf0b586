#include "lab/evaluate/grid.h"

namespace lab {

std::vector<double> weights_of(const Cases& cases) {
  std::map<std::size_t, double> heaps_by_program;
  for (const Case where : cases) ++heaps_by_program[where.program];
  const auto programs = static_cast<double>(heaps_by_program.size());
  std::vector<double> weights(cases.size());
  std::ranges::transform(cases, weights.begin(),
                         [&](Case where) { return 1 / (heaps_by_program[where.program] * programs); });
  return weights;
}

Grid::Grid(const Sweep& sweep, const Comparison& comparison) : plan_(sweep.plan()), comparison_(comparison) {
  const std::vector<Job> pending = sweep.pending();
  rounds_ = pending.empty() ? plan_.runs : pending.front().run - 1;
  for (const Program& program : plan_.method.programs) programs_.push_back(program.name);

  std::size_t sized = 0;
  for (const Configuration& configuration : plan_.method.configurations) {
    if (configuration.heap_multiple == 0) break;
    if (configuration.heap_multiple == plan_.method.configurations.front().heap_multiple)
      candidates_.push_back(configuration.name.substr(0, configuration.name.rfind(" heap=")));
    if (candidates_.size() == 1) multiples_.push_back(configuration.heap_multiple);
    ++sized;
  }
  if (sized == 0 || sized != candidates_.size() * multiples_.size())
    throw Error("{}: its configurations are not those of an evaluation", sweep.folder().string());
}

std::size_t Grid::modest_heap() const {
  const auto distance = [](double multiple) { return std::abs(std::log(multiple / 2)); };
  return std::ranges::min_element(multiples_, {}, distance) - multiples_.begin();
}

std::vector<const Result*> Grid::results(std::size_t candidate, Case where) const {
  const auto& numbers = comparison_.entries_of(candidate * multiples_.size() + where.heap, where.program);
  std::vector<const Result*> results;
  for (const std::size_t number : std::span(numbers).first(rounds_)) {
    results.push_back(&comparison_.entries()[number].result);
    if (!results.back()->failure.empty()) return {};
  }
  return results;
}

double Grid::median(std::size_t candidate, Case where, const std::string& metric) const {
  std::vector<double> samples;
  for (const Result* result : results(candidate, where)) {
    if (!result->metrics.contains(metric)) return NAN;
    samples.push_back(result->metrics.at(metric));
  }
  return estimate_median(std::move(samples)).median;
}

std::vector<double> Grid::by_round(std::size_t candidate, const Cases& cases, const std::string& metric) const {
  if (cases.empty()) return {};
  const std::vector<double> weights = weights_of(cases);
  std::vector<double> means(rounds_, 1);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::vector<const Result*> rounds = results(candidate, cases[i]);
    if (rounds.empty()) return {};
    for (std::size_t round = 0; round < rounds_; ++round) {
      const auto found = rounds[round]->metrics.find(metric);
      if (found == rounds[round]->metrics.end() || found->second <= 0) return {};
      means[round] *= std::pow(found->second, weights[i]);
    }
  }
  return means;
}

Cases Grid::all_cases() const {
  Cases cases;
  for (std::size_t program = 0; program < programs_.size(); ++program)
    for (std::size_t heap = 0; heap < multiples_.size(); ++heap) cases.push_back({program, heap});
  return cases;
}

bool Grid::has_run_any(std::size_t candidate) const {
  return std::ranges::any_of(all_cases(), [&](Case where) { return !results(candidate, where).empty(); });
}

Cases Grid::common_cases() const {
  Cases cases = all_cases();
  for (std::size_t candidate = 0; candidate < candidates_.size(); ++candidate)
    if (candidate == 0 || has_run_any(candidate))
      std::erase_if(cases, [&](Case where) { return results(candidate, where).empty(); });
  return cases;
}

}  // namespace lab
