#include "gc/director/zgc/uncommit.h"

#include <algorithm>

namespace gc::director::zgc {

Bytes uncommit_amount(Bytes unused, Bytes committed, Bytes min_heap) {
  return std::min(unused.scaled(0.9).rounded_up(kPageSize), committed - min_heap);
}

void Uncommitter::start_period(const Snapshot& s, Bytes planned) {
  period_start_ = s.now;
  least_unused_ = s.committed - s.used;
  planned_ = planned;
  released_ = {};
}

Bytes Uncommitter::due(const Snapshot& s) {
  least_unused_ = std::min(least_unused_, s.committed - s.used);
  if (s.last_commit > period_start_ || s.last_commit == s.now) {
    start_period(s, 0_B);
  } else if (s.now - period_start_ >= period_) {
    start_period(s, uncommit_amount(least_unused_, s.committed, s.config.min_heap));
  }

  const Bytes chunk = std::clamp((s.config.max_heap / 128).rounded_up(kPageSize), kPageSize, 256_MiB);
  const double progress = period_ > 0s ? (s.now - period_start_) / period_ : 1;
  const Bytes scheduled = std::min(planned_, planned_.scaled(progress).rounded_down(chunk) + chunk);
  const Bytes bytes = scheduled - released_;
  released_ = scheduled;
  return bytes;
}

}  // namespace gc::director::zgc
