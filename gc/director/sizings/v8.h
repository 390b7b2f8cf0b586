/// V8's heap growing: after each major, leave the room in which the program would have 97% of the time.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director::v8 {

/// The largest factor that V8 allows a heap of this size.
double most_growth(Bytes max_heap);
/// `speed_ratio` is the speed of collection over that of allocation, or 0 if either is unknown.
double growing_factor(double speed_ratio, double most);
Bytes next_limit(Bytes live, double factor, Bytes young_capacity, Bytes max_heap);

}  // namespace gc::director::v8
