/// What a workload is fitted to: the part of a trace that tells of the program rather than of the policy.
/// Sizes are MiB and times seconds. A *position* is the amount allocated so far, which is the clock that objects die
/// by.
#pragma once

#include "gc/director/trace/reader.h"

namespace lab {

struct History {
  /// A stretch of about 20 ms.
  struct Slice {
    double duration;  ///< less any stall
    double allocated;
    double committed;  ///< newly
    double program_cpu;
    double neighbour_cpu;
  };

  struct YoungCycle {
    double position;
    std::array<double, gc::director::kAges> live_by_age;
    int tenuring_threshold;
    /// If it started an old marking that ended: what that found, before this cycle's promotion.
    std::optional<double> old_live;
  };

  struct CycleCost {
    bool is_young;
    double live;
    double used;
    double cpu;
    double serial_share;
    double waiting;
    double pauses;
  };

  /// Reads the rest of the trace.
  explicit History(gc::director::trace::Reader& reader);

  gc::director::Snapshot last;
  std::vector<Slice> slices;
  std::vector<YoungCycle> young_cycles;
  std::vector<CycleCost> costs;
};

}  // namespace lab
