/// Every interval in which the collector holds a program thread, as that thread felt it.
///
/// Threads: any.
#pragma once

#include <mutex>

#include "gc/binding.h"
#include "gc/parts/delay_kind.h"
#include "gc/parts/live_director.h"

namespace gc {

class Delays {
public:
  struct Totals {
    support::Seconds longest{};
    std::uint64_t stalls = 0;
    support::Seconds relocation_stall_time{};
  };

  Delays(Binding& binding, LiveDirector& director) : binding_(binding), director_(director) {}

  /// The mutator has been held from `start` until now.
  void record(const Mutator& mutator, DelayKind kind, support::Seconds start);
  /// Runs `wait` with the mutator stopped, and records that. A safepoint.
  void block(Mutator& mutator, DelayKind kind, support::FunctionRef<void()> wait);

  Totals totals() const;

private:
  Binding& binding_;
  LiveDirector& director_;
  mutable std::mutex mutex_;
  Totals totals_;
};

}  // namespace gc
