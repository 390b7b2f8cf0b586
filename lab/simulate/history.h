/// What a workload is fitted to: the part of a trace that tells of the program rather than of the policy.
/// Sizes are MiB and times seconds. A *position* is the amount allocated so far, which is the clock that objects die
/// by.
#pragma once

#include "gc/director/model/machine_model.h"
#include "gc/director/trace/reader.h"

namespace lab {

struct History {
  /// A stretch of about 20 ms, or the whole of a System.gc().
  struct Slice {
    double start = 0;
    double duration = 0;  ///< less any stall
    double allocated = 0;
    double committed = 0;     ///< newly
    double program_cpu = 0;   ///< with the compiler's
    double compiler_cpu = 0;  ///< as reported, which is when a compilation ends
    double gc_cpu = 0;
    double neighbour_cpu = 0;
    double queued = 0;  ///< the time that threads waited for a core, as reported, which is late
    double native = 0;  ///< resident beside the heap
    bool is_system_gc = false;
  };

  struct YoungCycle {
    double position;
    std::array<double, gc::director::kAges> live_by_age;
    int tenuring_threshold;
    /// If it started an old marking that ended: what that found, before this cycle's promotion.
    std::optional<double> old_live;
    double start;
  };

  struct CycleCost {
    bool is_young;
    double start;
    double end;
    double position;
    double live;
    double used;
    double cpu;
    double own_time;  ///< without the young cycles that interrupted it
    double threads;   ///< on average over that
    double serial_share;
    double marking_share;
    double pauses;
  };

  /// The index of the slice that holds this time, or else the nearest. There is at least one.
  std::size_t slice_at(double time) const;
  void add(const gc::director::trace::Record& record);

  gc::director::Snapshot last;
  std::optional<gc::director::model::Machine> machine;
  std::vector<Slice> slices;
  std::vector<YoungCycle> young_cycles;
  std::vector<CycleCost> costs;

private:
  void add_to_slices(const gc::director::Snapshot& s);
  void add_young_cycle(const gc::director::Snapshot& s);
  double position_of(const gc::director::Cycle& cycle, const gc::director::Snapshot& at_its_end) const;
  void isolate_system_gc(double start);

  bool is_slice_open_ = false;
  // Allocation is counted in pages, and each young cycle leaves one unfilled. That part is the policy's doing.
  double unfilled_ = 0;
  double unfilled_to_deduct_ = 0;  ///< from the next slices
  int threshold_ = 0;
  std::optional<std::size_t> start_of_major_;  ///< among the young cycles
  std::optional<double> start_of_system_gc_;
};

}  // namespace lab
