/// This folder is generational ZGC's heuristics as of JDK 25, as functions that any policy may use.
#pragma once

#include <optional>

#include "gc/director/heap_config.h"

namespace gc::director::zgc {

/// The values of ZGC's flags; options.cpp explains each.
struct Options {
  double spike_tolerance = 2;
  bool proactive = true;
  bool dynamic_workers = true;

  Seconds minor_interval{-1};
  Seconds major_interval{-1};
  bool timers_only = false;

  double young_compaction_limit = 0.25;
  double fragmentation_limit = 0.05;
  std::optional<int> tenuring_threshold;
  std::optional<int> initial_tenuring_threshold;
  std::optional<int> max_tenuring_threshold;

  bool uncommit = true;
  Seconds uncommit_delay{300};
  bool uncommit_delay_is_given = false;

  static Options from_flags();
};

}  // namespace gc::director::zgc
