#include "gc/director/model/population.h"

#include <algorithm>
#include <utility>

namespace gc::director::model {
namespace {

Bytes as_bytes(double count) { return (1_B).scaled(std::max(0.0, count)); }

}  // namespace

Bytes Population::used(Generation generation) const {
  if (generation == Generation::old) return as_bytes(old_.used);
  double total = eden_.used;
  for (const Cohort& cohort : young_) total += cohort.used;
  return as_bytes(total);
}

void Population::allocate(Bytes bytes, const Load& load, Seconds duration) {
  double long_lived = eden_.long_lived + old_.long_lived;
  for (const Cohort& cohort : young_) long_lived += cohort.long_lived;

  const double wanted = load.long_lived.as_double();
  const double staying = std::min(wanted, long_lived * std::max(0.0, 1 - load.turnover * duration.count()));
  if (staying < long_lived) {
    for (Cohort* cohort : {&eden_, &old_}) cohort->long_lived *= staying / long_lived;
    for (Cohort& cohort : young_) cohort.long_lived *= staying / long_lived;
  }
  eden_.long_lived += std::min(wanted - staying, bytes.as_double() / 2);
  eden_.used += bytes.as_double();
  eden_.last += bytes.as_double();
  window_ = load.window.as_double();
}

MarkResult Population::start_marking(Generation generation) {
  MarkResult result;
  const auto mark = [&](Cohort& cohort) {
    const double in_window = std::max(0.0, cohort.last - std::max(cohort.first, eden_.last - window_));
    cohort.marked = std::min(cohort.used, cohort.long_lived + in_window);
    cohort.garbage = cohort.used - cohort.marked;
    result.live += as_bytes(cohort.marked);
    result.garbage += as_bytes(cohort.garbage);
    return as_bytes(cohort.marked);
  };
  if (generation == Generation::old) {
    mark(old_);
  } else {
    young_[0] = std::exchange(eden_, {.first = eden_.last, .last = eden_.last});
    for (int age = 0; age < kAges; ++age) result.live_by_age[age] = mark(young_[age]);
  }
  return result;
}

CycleResult Population::sweep(Generation generation, int tenuring_threshold) {
  if (generation == Generation::old) {
    old_.used -= old_.garbage;
    return {.reclaimed = as_bytes(old_.garbage)};
  }
  CycleResult result;
  for (int age = kAges - 1; age >= 0; --age) {
    Cohort cohort = std::exchange(young_[age], {});
    result.reclaimed += as_bytes(cohort.garbage);
    cohort.used = cohort.marked;
    if (age < tenuring_threshold) {
      young_[age + 1] = cohort;
    } else {
      old_.used += cohort.used;
      old_.long_lived += cohort.long_lived;
      result.promoted += as_bytes(cohort.used);
    }
  }
  return result;
}

}  // namespace gc::director::model
