#include "gc/director/zgc/tenuring.h"

#include <algorithm>

namespace gc::director::zgc {
namespace {

/// The mean share of one age's live bytes that the next age still has.
double survival_ratio(const std::array<Bytes, kAges>& live) {
  double sum = 0;
  int pairs = 0;
  for (int age = 1; age < kAges; ++age) {
    if (live[age - 1] == 0_B || live[age] == 0_B) continue;
    sum += live[age] / live[age - 1];
    ++pairs;
  }
  return pairs > 0 ? sum / pairs : 1;
}

}  // namespace

int default_max_tenuring_threshold(const HeapConfig& config) {
  return static_cast<int>(std::min<double>(kAges - 1, std::ceil(config.max_heap / 4 / config.headroom())));
}

std::optional<int> given_tenuring_threshold(const Snapshot& s, const Options& options) {
  if (options.tenuring_threshold) return options.tenuring_threshold;
  return s.young.cycles_finished <= options.initial_tenuring_threshold ? options.initial_tenuring_threshold
                                                                       : std::nullopt;
}

int tenuring_threshold(const Snapshot& s, const Options& options) {
  if (const auto given = given_tenuring_threshold(s, options)) return *given;

  const MarkResult& mark = s.young.last_mark;
  Bytes live;
  int oldest = 0;
  for (int age = 0; age < kAges; ++age) {
    live += mark.live_by_age[age];
    if (mark.live_by_age[age] > 0_B) oldest = age;
  }
  if (live == 0_B) return 0;

  // When allocation nearly keeps up with collection, a larger base makes the same room count for less.
  const double base = std::clamp(16 * (mark.allocated_during_marking / (mark.garbage + 1_B)), 2.0, 16.0);
  const double room = std::log(std::max(1.0, s.target / live)) / std::log(base);
  const double wanted = std::max(1.0, std::round(room / survival_ratio(mark.live_by_age)));
  const int most = options.max_tenuring_threshold.value_or(default_max_tenuring_threshold(s.config));
  return static_cast<int>(std::min<double>(wanted, std::min(oldest + 1, most)));
}

}  // namespace gc::director::zgc
