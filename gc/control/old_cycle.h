/// One old cycle, which follows the young cycle that started its marking:
///
///   mark -> PAUSE mark end -> clear references -> select -> a young cycle, for its flip -> relocate
///
/// Marking and clearing run in slices, and yield to any minor collection that falls due.
#pragma once

#include "gc/control/cycle.h"

namespace gc {

class OldCycle final : private Cycle {
public:
  OldCycle(Collector& collector, const Order& order, std::uint64_t id);

  void run();

private:
  void drain_marks() override;
  bool should_yield() const override;
  void yield_if_due() override;

  const std::uint64_t id_;
  /// The slice that is running may not yield before this moment.
  support::Seconds slice_end_{};
};

}  // namespace gc
