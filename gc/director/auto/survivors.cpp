#include "gc/director/auto/survivors.h"

#include <algorithm>
#include <utility>

namespace gc::director::automatic {
namespace {

/// An age of which more than this share lived through a cycle is taken to be long-lived.
constexpr double kLongLivedSurvival = 0.5;
constexpr int kMostTenuring = 4;

/// When this share lasts, keeping survivors young only gets them marked twice.
constexpr double kNearlyAll = 0.85;
/// Promoting at once hides how long they last, so one cycle in so many measures that again.
constexpr int kMostDirectCycles = 5;

}  // namespace

int Survivors::advise(const MarkResult& mark) {
  const auto before = std::exchange(live_by_age_, mark.live_by_age);
  if (kept_new_objects_) {
    lasting_share_ = before[0] > 0_B ? std::min(1.0, live_by_age_[1] / before[0]) : 0;
    direct_cycles_left_ = lasting_share_ >= kNearlyAll ? std::min(2 * confirmations_, kMostDirectCycles) : 0;
    confirmations_ = lasting_share_ >= kNearlyAll ? std::min(confirmations_ + 1, kMostDirectCycles) : 0;
  } else if (direct_cycles_left_ == 0) {
    return 1;
  }
  if (direct_cycles_left_ > 0) {
    --direct_cycles_left_;
    return 0;
  }
  // Frequent cycles would copy long-lived objects many times over, so promote the first age that mostly survives.
  int age = 1;
  while (age < kMostTenuring && live_by_age_[age] <= before[age - 1].scaled(kLongLivedSurvival)) ++age;
  return age;
}

}  // namespace gc::director::automatic
