/// Programs for the model of the heap.
#pragma once

#include "tests/director/helpers.h"

namespace gc::director::test {

using model::HeapModel;
using model::Load;
using model::Outcome;

inline const Load kService{.allocation_per_second = 300_MiB, .long_lived = 150_MiB, .turnover = 0.1, .busy_cores = 0.5};
inline const Load kQuiet{.allocation_per_second = 5_MiB, .long_lived = 20_MiB, .busy_cores = 0.01};
inline const Load kBurst{.allocation_per_second = 1500_MiB, .window = 16_MiB, .long_lived = 20_MiB, .busy_cores = 1};

inline Load with_rate(Load load, Bytes per_second) {
  load.allocation_per_second = per_second;
  return load;
}

/// The outcome once the start is over.
inline Outcome settled(HeapModel& heap, const Load& load, Seconds duration = 30s) {
  heap.run(load, duration);
  return heap.run(load, duration);
}

inline Outcome settled(const Arguments& arguments, Bytes max_heap, const Load& load) {
  HeapModel heap = heap_under(arguments, max_heap);
  return settled(heap, load);
}

inline Outcome spikes(HeapModel& heap, int count) {
  Outcome all;
  for (int i = 0; i < count; ++i) {
    heap.run(kQuiet, 750ms);
    const Outcome burst = heap.run(kBurst, 250ms);
    all.peak_used = std::max(all.peak_used, burst.peak_used);
    all.stalled += burst.stalled;
  }
  return all;
}

}  // namespace gc::director::test
