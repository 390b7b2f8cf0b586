#include "lab/simulate/profiled_survival.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lab/common/error.h"

namespace lab {
namespace {

/// As in the fit of a trace: objects that outlive this much allocation are long-lived.
constexpr double kLongestBriefLife = 256 << 20;
/// A death that is found this many periods late has waited for a major collection.
constexpr double kMostPeriodsToNotice = 3;

/// The allocation from one collection to the next. Most objects die before their first, so the ages at which that is
/// noticed spread evenly over a period.
double collection_period(std::vector<Life> lives) {
  std::erase_if(lives, [](const Life& life) { return !life.has_died || life.least_age > 0; });
  std::ranges::sort(lives, {}, &Life::most_age);
  double total = 0;
  for (const Life& life : lives) total += life.bytes;
  const auto quantile = [&](double share) {
    double below = 0;
    for (const Life& life : lives)
      if ((below += life.bytes) >= share * total) return life.most_age;
    return 0.0;
  };
  return 2 * (quantile(0.75) - quantile(0.25));
}

}  // namespace

// By Little's law, the mean of the live bytes is the mean life of an allocated byte.
ProfiledSurvival ProfiledSurvival::read(const fs::path& path) {
  std::vector<Life> lives;
  for (const ProfiledSite& site : read_profile(path)) lives.insert(lives.end(), site.lives.begin(), site.lives.end());
  const double period = collection_period(lives);

  double all = 0, judged = 0, brief_lives = 0, long_lives = 0, long_deaths = 0;
  for (const Life& life : lives) {
    all += life.bytes;
    if (life.has_died || life.least_age > 0) judged += life.bytes;
    if (life.least_age == 0) continue;
    if (!life.has_died) {
      long_lives += life.bytes * life.least_age;
    } else if (life.least_age < kLongestBriefLife &&
               life.most_age < kLongestBriefLife + kMostPeriodsToNotice * period) {
      // A life shorter than a period meets a collection only by chance, and then stands for those that did not.
      brief_lives += life.bytes * std::max(period, life.least_age + period / 2);
    } else {
      long_lives += life.bytes * std::midpoint(life.least_age, life.most_age);
      long_deaths += life.bytes;
    }
  }
  if (judged == 0) throw Error("{}: it has no lifetimes, since no collection judged any of its objects", path.string());

  const double hazard = long_deaths > 0 ? long_deaths / long_lives : 0;
  // After the last collection that kept them, the survivors go on dying at that rate.
  for (const Life& life : lives) {
    if (life.has_died || life.least_age == 0) continue;
    const double unseen = std::max(0.0, life.most_age - life.least_age);
    long_lives += life.bytes * (hazard > 0 ? -std::expm1(-hazard * unseen) / hazard : unseen);
  }
  return {.window = Bytes{1}.scaled(brief_lives / judged),
          .long_lived = Bytes{1}.scaled(long_lives / all),
          .hazard = hazard};
}

void ProfiledSurvival::apply_to(Workload& workload) const {
  for (Workload::Phase& phase : workload.phases) {
    phase.load.window = window;
    phase.load.long_lived = long_lived;
    phase.load.turnover = hazard * phase.load.allocation_per_second.as_double();
  }
}

}  // namespace lab
