#pragma once

#include <algorithm>

#include "gc/director/heap_config.h"

namespace gc::director {

/// The bytes a second at which `room` lasts until a cycle ends. One that overruns is taken to need half as long again,
/// so the pace tightens by degrees.
inline Bytes pace_to_finish(Bytes room, Seconds expected, Seconds elapsed) {
  const Seconds left = std::max({expected - elapsed, elapsed / 2, Seconds(10ms)});
  return std::max(room, 1_MiB).scaled(1 / left.count());
}

}  // namespace gc::director
