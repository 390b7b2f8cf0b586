#include "gc/director/policies/datas.h"

#include <algorithm>
#include <utility>

#include "gc/director/policy.h"
#include "gc/director/sizings/g1.h"
#include "gc/director/zgc/rules.h"

namespace gc::director::datas {
namespace {

// All are .NET's, but for the least budget, which is two pages.
constexpr double kMegabyte = 1e6;
constexpr double kWantedCost = 2;
constexpr double kSurvivalWeight = 1.0 / 3;
constexpr double kMostOldGrowth = 1.5;
constexpr Bytes kLeastBudget = 4_MiB;
constexpr std::string_view kBudgetCause = "Budget";

support::Flag<std::int64_t> conserve_flag{"GCConserveMemory", 5, 1, 9,
                                          "More lowers the ceiling on eden under the policy datas"};

double share_of(Bytes part, Bytes whole) { return whole > 0_B ? std::min(1.0, part / whole) : 0; }

class Datas final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.ended(Generation::young)) set_eden_budget(s);
    if (s.ended(Generation::old)) {
      const MarkResult& mark = s.old.last_mark;
      const double factor = growth(share_of(mark.live, mark.live + mark.garbage), 1.2, 1.8);
      stable_size_ = s.old.used.scaled(std::min(factor, kMostOldGrowth));
    }

    Decision decision = zgc::decide(s, stock_);
    if (decision.collect != Collection::none || stock_.timers_only) return decision;
    const Bytes budget = std::max(budget_, kLeastBudget);
    if (s.can_start_major() && !s.has_old_trigger &&
        decision.weigh({"Major Budget",
                        s.old.used >= stable_size_ && s.old.used > s.old.last_cycle.used_at_end,
                        {{"old_mb", s.old.used.in_mib()}, {"stable_mb", stable_size_.in_mib()}}})) {
      decision.start(Collection::major, kBudgetCause);
    } else if (s.can_start_minor() &&
               decision.weigh({"Minor Budget",
                               s.eden >= budget,
                               {{"eden_mb", s.eden.in_mib()}, {"budget_mb", budget.in_mib()}}})) {
      decision.start(Collection::minor, kBudgetCause);
    }
    return decision;
  }

private:
  void set_eden_budget(const Snapshot& s) {
    const Cycle& cycle = s.young.last_cycle;
    const Bytes position = s.allocated - cycle.allocated;
    const Bytes survivors = s.young.last_mark.live_by_age[0];
    const double survival = share_of(survivors, position - std::exchange(last_position_, position));
    for_survivors_.add(growth(survival, 20, 40) * survivors.as_double(), kSurvivalWeight);
    // The young survivors are .NET's gen1.
    if (s.old.cycles_finished == 0) stable_size_ = (s.young.used - s.eden) / 2;

    const Seconds interval = cycle.end - std::exchange(last_end_, cycle.end);
    const double cost = interval > 0s ? 100 * (g1::pause_time(cycle, s.config, false) / interval) : 100;
    budget_ = eden_budget((1_B).scaled(for_survivors_.mean), ceiling(stable_size_, conserve_memory_), budget_, cost);
  }

  zgc::Options stock_ = zgc::Options::from_flags();
  int conserve_memory_ = static_cast<int>(*conserve_flag);
  Bytes stable_size_;
  Bytes budget_;
  DecayingSeries for_survivors_;
  // Of the last young cycle.
  Bytes last_position_;
  Seconds last_end_{};
};

const PolicyKind datas_kind{Role::policy, "datas", make_policy<Datas>, {&conserve_flag}};

}  // namespace

double growth(double survival, double least, double most) {
  return survival >= (most - least) / (least * (most - 1)) ? most : least * (1 - survival) / (1 - least * survival);
}

Bytes ceiling(Bytes stable_size, int conserve_memory) {
  return stable_size.scaled(
      std::clamp((20 - conserve_memory) / std::sqrt(stable_size.as_double() / kMegabyte), 0.1, 10.0));
}

Bytes eden_budget(Bytes for_survivors, Bytes ceiling, Bytes previous, double cost) {
  if (for_survivors >= ceiling || cost <= kWantedCost || cost >= 2 * kWantedCost)
    return std::min(for_survivors, ceiling);
  return std::clamp(previous.scaled((100 - kWantedCost) / (100 - cost)), for_survivors, ceiling);
}

}  // namespace gc::director::datas
