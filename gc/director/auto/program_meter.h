#pragma once

#include <algorithm>

#include "gc/director/snapshot.h"

namespace gc::director::automatic {

/// The program's own CPU time, how much of a core it leaves to the collector, and how fast it allocates.
class ProgramMeter {
public:
  void update(const Snapshot& s) {
    const Seconds elapsed = s.now - now_;
    if (elapsed < kLeastStep) return;
    const Seconds used = std::max(Seconds{}, s.process_cpu - s.gc_cpu - program_cpu_);
    const double spare = std::clamp(s.config.processors - used / elapsed, 0.0, 1.0);
    spare_ += std::min(1.0, elapsed / kSpareSmoothing) * (spare - spare_);
    time_ += used + kIdleCredit * spare * elapsed;
    program_cpu_ += used;

    const Seconds held = s.stall_time + s.paced_time;
    const Seconds running = std::max(Seconds{}, elapsed - (held - held_));
    const Seconds smoothing = std::max(running, kRecently);
    rate_ += ((s.allocated - allocated_).as_double() - rate_ * running.count()) / smoothing.count();
    busy_cores_ += (used - (s.jit_cpu - jit_cpu_) - busy_cores_ * running) / smoothing;
    held_ = held;
    allocated_ = s.allocated;
    jit_cpu_ = s.jit_cpu;
    now_ = s.now;
  }

  /// With credit for idle time.
  Seconds time() const { return time_; }
  /// From 0 to 1.
  double spare_core() const { return spare_; }
  /// What it would allocate in `span`, if nothing held it up. ZGC's rate is too slow to follow a burst.
  Bytes allocation_in(Seconds span) const { return (1_B).scaled(rate_ * span.count()); }
  /// Those that its own threads have lately used, while nothing held them up.
  double busy_cores() const { return busy_cores_; }

private:
  /// One idle core counts as this much CPU time of the program's, so that waiting programs are collected too.
  static constexpr double kIdleCredit = 0.05;
  static constexpr Seconds kLeastStep = 1ms;
  static constexpr Seconds kSpareSmoothing = 500ms;
  static constexpr Seconds kRecently = 100ms;

  Seconds now_{};
  Seconds program_cpu_{};
  Seconds time_{};
  double spare_ = 1;
  Seconds held_{};
  Bytes allocated_;
  double rate_ = 0;
  Seconds jit_cpu_{};
  double busy_cores_ = 0;
};

}  // namespace gc::director::automatic
