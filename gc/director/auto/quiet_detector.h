#pragma once

#include <algorithm>
#include <utility>

#include "gc/director/snapshot.h"

namespace gc::director::automatic {

/// Notices that a busy program has nearly stopped allocating, or says that it is idle.
class QuietDetector {
public:
  void update(const Snapshot& s) {
    if (s.event == Event::idle_hint) quiet_until_ = s.now + kPeriod;
    if (s.now - period_start_ < kPeriod) return;
    const Bytes allocated = s.allocated - std::exchange(allocated_before_, s.allocated);
    period_start_ = s.now;
    busiest_ = std::max(busiest_, allocated);
    if (busiest_ >= kLeastBusy && allocated <= busiest_.scaled(kQuietShare)) quiet_until_ = s.now + kPeriod;
  }

  bool is_quiet(Seconds now) const { return now < quiet_until_; }
  /// It is not quiet again until it has been busy again.
  void acknowledge() {
    quiet_until_ = {};
    busiest_ = {};
  }

private:
  /// A program has gone quiet when a period sees this small a share of the allocation of the busiest one.
  static constexpr double kQuietShare = 0.05;
  static constexpr Seconds kPeriod = 2s;
  static constexpr Bytes kLeastBusy = 24_MiB;

  Seconds period_start_{};
  Bytes allocated_before_;
  Bytes busiest_;
  Seconds quiet_until_{};
};

}  // namespace gc::director::automatic
