#pragma once

#include "gc/director/snapshot.h"

namespace gc::director::zgc {

/// What to give back, when `unused` bytes lay committed but unused for a whole period.
Bytes uncommit_amount(Bytes unused, Bytes committed, Bytes min_heap);

/// Watches for one period without a commit, then gives back the memory that was never used in it, spread over the next.
class Uncommitter {
public:
  explicit Uncommitter(Seconds period) : period_(period) {}

  /// Bytes to give back now. Must see every snapshot.
  Bytes due(const Snapshot& s);

private:
  void start_period(const Snapshot& s, Bytes planned);

  Seconds period_;
  Seconds period_start_{};
  Bytes least_unused_;
  Bytes planned_;
  Bytes released_;
};

}  // namespace gc::director::zgc
