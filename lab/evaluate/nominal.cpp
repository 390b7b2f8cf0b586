#include "lab/evaluate/nominal.h"

namespace lab {
namespace {

constexpr double kWarmWithin = 1.015;

/// One program under the baseline.
class Character {
public:
  Character(const Grid& grid, std::size_t program) : grid_(grid), program_(program) {}

  double allocation_rate() const { return roomy("allocated_mb") * (1 << 20) / (1e6 * best_time()); }
  double minimum_heap() const {
    const auto found = grid_.plan().minimum_heaps_mb.find(grid_.programs()[program_]);
    return found != grid_.plan().minimum_heaps_mb.end() ? static_cast<double>(found->second) : NAN;
  }
  double turnover() const { return roomy("allocated_mb") / minimum_heap(); }
  double tight_slowdown() const { return 100 * (at(0, "wall_s") / best_time() - 1); }
  double collections() const { return modest("minor_cycles") + modest("major_cycles"); }
  double paused_percent() const { return 100 * (modest("pause_total_ms") / 1e3) / modest("wall_s"); }
  double warm_up() const {
    std::vector<double> times;
    while (true) {
      const double time = roomy(fmt::format("iteration.{}.wall_s", times.size() + 1));
      if (std::isnan(time)) break;
      times.push_back(time);
    }
    if (times.size() < 2) return NAN;
    const double warm = kWarmWithin * std::ranges::min(times);
    return static_cast<double>(std::ranges::find_if(times, [&](double time) { return time <= warm; }) - times.begin() +
                               1);
  }

private:
  double at(std::size_t heap, const std::string& metric) const { return grid_.median(0, {program_, heap}, metric); }
  double modest(const std::string& metric) const { return at(grid_.modest_heap(), metric); }
  double roomy(const std::string& metric) const { return at(grid_.multiples().size() - 1, metric); }
  double best_time() const {
    double best = NAN;
    for (std::size_t heap = 0; heap < grid_.multiples().size(); ++heap) best = std::fmin(best, at(heap, "wall_s"));
    return best;
  }

  const Grid& grid_;
  std::size_t program_;
};

constexpr std::pair<const char*, double (Character::*)() const> kStatistics[] = {
    {"ARA", &Character::allocation_rate}, {"GMD", &Character::minimum_heap}, {"GTO", &Character::turnover},
    {"GSS", &Character::tight_slowdown},  {"GCC", &Character::collections},  {"GCP", &Character::paused_percent},
    {"PWU", &Character::warm_up}};

}  // namespace

int nominal_score(std::size_t rank, std::size_t count) { return static_cast<int>(10 - 10 * rank / count); }

Table nominal_table(const Grid& grid) {
  Words headings{"Program"};
  std::vector<Table::Row> rows;
  for (const std::string& program : grid.programs()) rows.push_back({program});
  for (const auto& [name, statistic] : kStatistics) {
    headings.insert(headings.end(), {name, "score"});
    std::vector<double> values(rows.size());
    for (std::size_t program = 0; program < rows.size(); ++program)
      values[program] = (Character(grid, program).*statistic)();
    const std::size_t known = std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
    for (std::size_t program = 0; program < rows.size(); ++program) {
      const double value = values[program];
      const std::size_t above = std::ranges::count_if(values, [&](double other) { return other > value; });
      const bool is_ranked = std::isfinite(value) && known > 1;
      rows[program].insert(rows[program].end(),
                           {value, is_ranked ? static_cast<double>(nominal_score(above + 1, known)) : NAN});
    }
  }
  Table table(headings);
  for (Table::Row& row : rows) table.add(std::move(row));
  return table;
}

std::string nominal_caption(const Grid& grid) {
  return fmt::format(
      "Medians under {}. ARA: bytes allocated per µs of the best time. GMD: the minimum heap in MB. GTO: bytes "
      "allocated over that. GSS: percent slower at {:g}x the minimum than at best. GCC and GCP: collections, and "
      "percent of the time in pauses, at {:g}x. PWU: iterations until within 1.5% of the best of those that ran. A "
      "score ranks a program among these, from 0 for the lowest towards 10.",
      grid.candidates().front(), grid.multiples().front(), grid.multiples()[grid.modest_heap()]);
}

}  // namespace lab
