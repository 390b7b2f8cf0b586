#include "lab/evaluate/verdict.h"

#include <fmt/format.h>

namespace lab {
namespace {

struct JudgedCost {
  const char* metric;
  const char* noun;
};
constexpr JudgedCost kJudgedCosts[] = {{"wall_s", "time"},
                                       {"cpu_s", "CPU time"},
                                       {"mean_committed_mb", "mean heap"},
                                       {"peak_rss_mb", "peak memory"},
                                       {"metered.p99_us", "p99 latency"}};

/// The chance that an evaluation of equal configurations claims any difference. Its two tables have half each.
constexpr double kRiskOfFalseClaim = 0.01;
/// Memory comes in pages, so rounds can agree exactly by chance, and an interval shrink to nothing.
constexpr double kLeastDifference = 1.02;
constexpr std::size_t kLeastRounds = 3;

/// `a, b and c`
std::string listed(const Words& items, std::string_view conjunction) {
  if (items.size() == 1) return items[0];
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), conjunction, items.back());
}

const char* word_for(Finding finding) {
  return finding == Finding::less ? "less" : finding == Finding::more ? "more" : "none shown";
}

/// An interval that rests on two rounds may reach any power of ten.
std::string ratio_text(const Mean& ratio) {
  return ratio.count < kLeastRounds ? fmt::format("{:.2f}", ratio.value)
                                    : fmt::format("{:.2f} ({:.2f}-{:.2f})", ratio.value, ratio.low, ratio.high);
}

}  // namespace

double confidence_for(std::size_t comparisons) { return 1 - kRiskOfFalseClaim / 2 / static_cast<double>(comparisons); }

Finding finding_of(const Mean& ratio) {
  if (ratio.count < kLeastRounds) return Finding::none_shown;
  if (ratio.low > kLeastDifference) return Finding::more;
  return ratio.high < 1 / kLeastDifference ? Finding::less : Finding::none_shown;
}

Verdict::Verdict(const Grid& grid) : grid_(grid) {
  const Cases common = grid.common_cases();
  for (std::size_t candidate = 1; candidate < grid.candidates().size(); ++candidate)
    for (std::size_t cost = 0; cost < std::size(kJudgedCosts); ++cost) compare(candidate, cost, common);
  for (std::vector<Ratio>* table : {&overall_, &by_program_})
    for (Ratio& ratio : *table) ratio.mean = geometric_interval(ratio.strata, confidence_for(table->size()));
}

void Verdict::compare(std::size_t candidate, std::size_t cost, Cases cases) {
  const auto ratios_in = [&](Case where) {
    std::vector<double> ratios = grid_.by_round(candidate, {where}, kJudgedCosts[cost].metric);
    const std::vector<double> baseline = grid_.by_round(0, {where}, kJudgedCosts[cost].metric);
    ratios.resize(std::min(ratios.size(), baseline.size()));
    for (std::size_t round = 0; round < ratios.size(); ++round) ratios[round] /= baseline[round];
    return ratios;
  };
  const auto ratios_over = [&](const Cases& some) {
    std::vector<Stratum> strata;
    for (const double weight : weights_of(some)) strata.push_back({weight, ratios_in(some[strata.size()])});
    return strata;
  };
  // Only some programs have a latency.
  std::erase_if(cases, [&](Case where) { return ratios_in(where).empty(); });
  if (!cases.empty()) overall_.push_back({candidate, cost, std::nullopt, ratios_over(cases)});
  for (std::size_t program = 0; program < grid_.programs().size(); ++program) {
    Cases own = cases;
    std::erase_if(own, [&](Case where) { return where.program != program; });
    if (!own.empty()) by_program_.push_back({candidate, cost, program, ratios_over(own)});
  }
}

std::vector<const Verdict::Ratio*> Verdict::parts_of(const Ratio& overall) const {
  std::vector<const Ratio*> parts;
  for (const Ratio& ratio : by_program_)
    if (ratio.candidate == overall.candidate && ratio.cost == overall.cost) parts.push_back(&ratio);
  return parts;
}

std::string Verdict::paragraph_on(std::size_t candidate) const {
  Words different;
  Words alike;
  Words exceptions;
  for (const Ratio& ratio : overall_) {
    if (ratio.candidate != candidate) continue;
    const char* noun = kJudgedCosts[ratio.cost].noun;
    const auto claim = [&](const Ratio& one) {
      return fmt::format("{} {} ({:.2f} times)", word_for(finding_of(one.mean)), noun, one.mean.value);
    };
    const Finding finding = finding_of(ratio.mean);
    finding == Finding::none_shown ? alike.push_back(noun) : different.push_back(claim(ratio));
    for (const Ratio* part : parts_of(ratio))
      if (finding_of(part->mean) != finding && finding_of(part->mean) != Finding::none_shown)
        exceptions.push_back(claim(*part) + " on " + grid_.programs()[*part->program]);
  }

  const std::string& name = grid_.candidates()[candidate];
  const std::string& baseline = grid_.candidates().front();
  if (different.empty() && alike.empty())
    return fmt::format("{} cannot be compared with {}: no case ran under both.", name, baseline);
  std::string text = different.empty()
                         ? fmt::format("No difference is shown between {} and {}", name, baseline)
                         : fmt::format("Against {}, {} has {}.", baseline, name, listed(different, "and"));
  if (!different.empty() && !alike.empty()) text += " No difference is shown";
  if (!alike.empty()) text += fmt::format(" in {}.", listed(alike, "or"));
  if (!exceptions.empty()) text += fmt::format(" Program by program, it has {}.", listed(exceptions, "and"));
  return text;
}

std::string Verdict::failures_of(std::size_t candidate) const {
  Words programs;
  for (std::size_t program = 0; program < grid_.programs().size(); ++program) {
    Words heaps;
    for (std::size_t heap = 0; heap < grid_.multiples().size(); ++heap)
      if (grid_.results(candidate, {program, heap}).empty())
        heaps.push_back(fmt::format("{:g}x", grid_.multiples()[heap]));
    if (!heaps.empty()) programs.push_back(fmt::format("{} ({})", grid_.programs()[program], fmt::join(heaps, ", ")));
  }
  if (programs.empty()) return "";
  return fmt::format("{} failed at least once on {}.{}", grid_.candidates()[candidate], listed(programs, "and"),
                     grid_.has_run_any(candidate) ? " Those cases are left out of every ratio." : "");
}

Words Verdict::paragraphs() const {
  if (grid_.rounds() == 0) return {"No round is complete yet."};
  Words paragraphs;
  if (grid_.candidates().size() == 1) {
    paragraphs.emplace_back("There is one configuration, and so nothing to compare.");
  } else if (grid_.rounds() < kLeastRounds) {
    paragraphs.push_back(fmt::format("No difference can be claimed from fewer than {} rounds.", kLeastRounds));
  } else {
    for (std::size_t candidate = 1; candidate < grid_.candidates().size(); ++candidate)
      paragraphs.push_back(paragraph_on(candidate));
  }
  for (std::size_t candidate = 0; candidate < grid_.candidates().size(); ++candidate)
    if (std::string text = failures_of(candidate); !text.empty()) paragraphs.push_back(std::move(text));
  return paragraphs;
}

Table Verdict::overall_table() const {
  Table table({"Configuration", "Cost", "Ratio", "Difference", "Lowest", "Highest"});
  for (const Ratio& ratio : overall_) {
    const auto [lowest, highest] =
        std::ranges::minmax(parts_of(ratio), {}, [](const Ratio* part) { return part->mean.value; });
    const auto extreme = [&](const Ratio* part) {
      return fmt::format("{:.2f} on {}", part->mean.value, grid_.programs()[*part->program]);
    };
    table.add({grid_.candidates()[ratio.candidate], kJudgedCosts[ratio.cost].noun, ratio_text(ratio.mean),
               word_for(finding_of(ratio.mean)), extreme(lowest), extreme(highest)});
  }
  return table;
}

Table Verdict::programs_table() const {
  Words headings{"Configuration", "Program"};
  const std::size_t first_cost = headings.size();
  for (const JudgedCost& cost : kJudgedCosts) headings.emplace_back(cost.noun);
  std::map<std::pair<std::size_t, std::size_t>, Table::Row> rows;
  for (const Ratio& ratio : by_program_) {
    Table::Row& row = rows[{ratio.candidate, *ratio.program}];
    if (row.empty()) row = {grid_.candidates()[ratio.candidate], grid_.programs()[*ratio.program]};
    row.resize(headings.size());
    row[first_cost + ratio.cost] = ratio_text(ratio.mean);
  }
  Table table(headings);
  for (auto& [key, row] : rows) table.add(std::move(row));
  return table;
}

std::string Verdict::method() const {
  return fmt::format(
      "Multiples of {}, as geometric means over the heap sizes, the programs and {} round{}. Student's intervals are "
      "widened so that all of them hold together with {:.0f}% confidence, and a difference is claimed only where one "
      "lies wholly more than {:.0f}% from 1. Where none is shown, there may still be one within the interval.",
      grid_.candidates().front(), grid_.rounds(), grid_.rounds() == 1 ? "" : "s", 100 * (1 - kRiskOfFalseClaim),
      100 * (kLeastDifference - 1));
}

}  // namespace lab
