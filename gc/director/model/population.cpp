#include "gc/director/model/population.h"

#include <algorithm>
#include <utility>

namespace gc::director::model {
namespace {

Bytes as_bytes(double count) { return (1_B).scaled(std::max(0.0, count)); }

}  // namespace

double Population::Cohort::compact(double limit) {
  const double freed = is_worth_moving(limit) ? garbage : 0;
  used -= freed;
  return freed;
}

Bytes Population::used(Generation generation) const {
  return as_bytes(generation == Generation::old ? in_pages(old_.used) : in_pages(eden_.used) + survivors_used_);
}

Bytes Population::claim_for(Bytes bytes) const {
  return counts_pages_ ? as_bytes(in_pages(eden_.used + bytes.as_double()) - in_pages(eden_.used)) : bytes;
}

double Population::in_pages(double bytes) const {
  return counts_pages_ ? std::ceil(bytes / kPageSize.as_double()) * kPageSize.as_double() : bytes;
}

double Population::old_garbage_to_free(double relocation_limit) const {
  if (!counts_pages_) return old_.is_worth_moving(relocation_limit) ? old_.garbage : 0;
  // Garbage gathers in some pages. Each of the others keeps anything from none up to the limit.
  const double gathered = old_.garbage - old_.marked * relocation_limit / 2;
  return gathered >= kPageSize.as_double() ? gathered : 0;
}

void Population::allocate(Bytes bytes, const Load& load, Seconds duration) {
  const double wanted = load.long_lived.as_double();
  const double staying = std::min(wanted, long_lived_ * std::max(0.0, 1 - load.turnover * duration.count()));
  if (staying < long_lived_) {
    eden_.long_lived *= staying / long_lived_;
    surviving_share_ *= staying / long_lived_;
  }
  const double born = std::min(wanted - staying, bytes.as_double() * load.growth_share);
  long_lived_ = staying + born;
  eden_.long_lived += born;
  eden_.used += bytes.as_double();
  eden_.last += bytes.as_double();
  window_ = load.window.as_double();
}

void Population::apply_deaths() {
  for (Cohort& cohort : young_) cohort.long_lived *= surviving_share_;
  old_.long_lived *= std::exchange(surviving_share_, 1);
}

MarkResult Population::start_marking(Generation generation) {
  apply_deaths();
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
    survivors_used_ += young_[0].used = in_pages(young_[0].used);
    for (int age = 0; age < kAges; ++age) result.live_by_age[age] = mark(young_[age]);
  }
  return result;
}

PageCensus Population::census(Generation generation) const {
  PageCensus census{generation};
  const auto count = [&](const Cohort& cohort, int age) {
    const double size = cohort.marked + cohort.garbage;
    if (size < 1) return;
    constexpr int kStep = PageCensus::kPercentStep;
    census.groups.push_back({age, kStep * static_cast<int>(std::ceil(100 * (cohort.marked / size) / kStep)),
                             static_cast<int>(std::ceil(size / kPageSize.as_double()))});
  };
  if (generation == Generation::old) {
    count(old_, kAges - 1);
  } else {
    for (int age = 0; age < kAges; ++age) count(young_[age], age);
  }
  return census;
}

CycleResult Population::sweep(Generation generation, int tenuring_threshold, double relocation_limit) {
  if (generation == Generation::old) {
    const double freed = old_garbage_to_free(relocation_limit);
    old_.used -= freed;
    return {.reclaimed = as_bytes(freed)};
  }

  CycleResult result;
  survivors_used_ = 0;
  for (int age = kAges - 1; age >= 0; --age) {
    Cohort cohort = std::exchange(young_[age], {});
    result.reclaimed += as_bytes(cohort.compact(relocation_limit));
    if (age < tenuring_threshold) {
      cohort.used = in_pages(cohort.used);
      young_[age + 1] = cohort;
      survivors_used_ += cohort.used;
    } else {
      old_.used += cohort.used;
      old_.long_lived += cohort.long_lived;
      result.promoted += as_bytes(cohort.marked);
    }
  }
  return result;
}

}  // namespace gc::director::model
