/// ZGC's adaptive heap sizing (JEP 546): after each cycle, move the target toward a share of CPU time and an interval
/// between cycles. Both follow from an *intensity*, which rises as the machine runs out of memory.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director::zgc_adaptive {

/// The process's situation. All but the processors are shares, from 0 to 1.
struct Surroundings {
  double available = 1;       ///< of the machine's memory
  double resident = 0;        ///< ours, of the same
  double of_used_memory = 0;  ///< ours, of what all processes use
  double of_busy_cpu = 0;     ///< likewise
  double load = 0;            ///< of the machine's processors
  int processors = 1;
};

/// From 1 up. `base` is ZGCIntensity.
double memory_pressure(double base, double available);
double intensity(double base, const Surroundings& surroundings);

struct Goals {
  double cpu_share;
  Seconds interval;
};

Goals goals(double intensity, const Surroundings& surroundings);

/// What a generation's cycles have cost.
struct Costs {
  double latest_share;
  double mean_share;
  Seconds mean_interval;
};

struct Limits {
  Bytes least;
  Bytes most;
  Bytes uncommitted;  ///< of -Xmx
};

/// `warmth` rises from 0 to 1 as the VM starts.
Bytes next_target(Bytes target, const Costs& costs, const Goals& goals, double warmth, const Limits& limits);

}  // namespace gc::director::zgc_adaptive
