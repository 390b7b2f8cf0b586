#include "lab/sweep/frontier.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "lab/common/table.h"

namespace lab {
namespace {

bool is_known(CostPair cost) { return cost.first > 0 && cost.second > 0; }

std::string omissions(const Frontier& frontier) {
  std::string text;
  for (const Frontier::Program& program : frontier.programs)
    for (std::size_t policy = 0; policy < program.costs.size(); ++policy)
      if (!is_known(program.costs[policy]))
        text += fmt::format("\n{} is left out, having no figures under {}.\n", markdown_text(program.name),
                            frontier.policies[policy]);
  return text;
}

/// The mean comes last, unless no program has every figure.
std::vector<Frontier::Program> relative_costs(const Frontier& frontier) {
  std::vector<Frontier::Program> whole = frontier.programs;
  std::erase_if(whole, [](const Frontier::Program& program) { return !std::ranges::all_of(program.costs, is_known); });
  if (whole.empty()) return {};
  const double root = 1 / static_cast<double>(whole.size());
  std::vector<CostPair> means(frontier.policies.size(), {1, 1});
  for (Frontier::Program& program : whole) {
    const CostPair first = program.costs.front();
    for (std::size_t policy = 0; policy < means.size(); ++policy) {
      auto& [memory, cpu] = program.costs[policy];
      means[policy].first *= std::pow(memory /= first.first, root);
      means[policy].second *= std::pow(cpu /= first.second, root);
    }
  }
  whole.push_back({fmt::format("Geometric mean of {}", whole.size()), std::move(means)});
  return whole;
}

}  // namespace

std::string Frontier::markdown() const {
  const std::vector<Program> costs = relative_costs(*this);
  if (costs.empty()) return omissions(*this);
  Table table({costs.back().name, memory_title, cpu_title, "On the frontier", "Beats the first in both, on"});
  for (std::size_t policy = 0; policy < policies.size(); ++policy) {
    std::vector<std::string> wins;
    for (const Program& program : std::span(costs).first(costs.size() - 1))
      if (program.costs[policy].first < 1 && program.costs[policy].second < 1) wins.push_back(program.name);
    const CostPair mean = costs.back().costs[policy];
    table.add({policies[policy], mean.first, mean.second, is_unbeaten(mean, costs.back().costs) ? "yes" : "no",
               fmt::format("{}", fmt::join(wins, ", "))});
  }
  return table.markdown() + omissions(*this);
}

Plot Frontier::plot(const std::string& title) const {
  Plot plot{.title = title,
            .x_title = memory_title,
            .y_title = cpu_title,
            .note = "Medians, as multiples of the first policy's. The band joins those that no other beats in both.",
            .series = policies,
            .x_scale = Scale::from_zero,
            .y_scale = Scale::fitted};
  for (std::string& name : plot.series) std::erase(name, '`');
  for (const Program& program : relative_costs(*this)) {
    Plot::Panel& panel = plot.panels.emplace_back(program.name);
    for (const auto [memory, cpu] : program.costs) {
      panel.marks.push_back({panel.marks.size(), memory, cpu, cpu, cpu});
      if (is_unbeaten({memory, cpu}, program.costs)) panel.frontier.emplace_back(memory, cpu);
    }
    std::ranges::sort(panel.frontier);
  }
  return plot;
}

}  // namespace lab
