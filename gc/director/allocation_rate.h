#pragma once

#include <span>
#include <vector>

#include "gc/director/snapshot.h"

namespace gc::director {

/// Mean, population deviation, and the least-squares line one step ahead. There is at least one rate.
AllocationRate summarise_rates(std::span<const double> rates);

/// Turns the pages that mutators claim into ZGC's allocation rate.
class AllocationRateSampler {
public:
  /// True if these bytes completed a sample.
  bool add(Seconds now, Bytes bytes, Bytes soft_max_heap);
  Bytes until_sample(Bytes soft_max_heap) const;
  const AllocationRate& rate() const { return rate_; }

private:
  struct Sample {
    Bytes bytes;
    Seconds duration;
  };

  Bytes unsampled_;
  Seconds last_sample_{};
  std::vector<Sample> samples_;
  std::vector<double> rates_;
  AllocationRate rate_;
};

}  // namespace gc::director
