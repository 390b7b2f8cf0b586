/// The heap's fixed dimensions, and ZGC's defaults for them.
#pragma once

#include "support/units.h"

namespace gc::director {

using support::Bytes;
using support::Seconds;
using namespace support::literals;

inline constexpr Bytes kPageSize = 2_MiB;

struct HeapConfig {
  int processors = 1;
  int concurrent_workers = 1;  ///< ConcGCThreads: what both generations should share
  int young_workers = 1;       ///< ZYoungGCThreads
  int old_workers = 1;         ///< ZOldGCThreads
  Bytes min_heap;
  Bytes initial_heap;
  Bytes max_heap;

  /// What relocation needs to make progress, which the rules therefore do not count as free.
  Bytes headroom() const;
};

/// A quarter of the processors, but no more workers than 2% of the heap can give a page each.
int default_concurrent_workers(int processors, Bytes max_heap);
Bytes default_soft_max_heap(Bytes max_heap, bool max_heap_was_given);

}  // namespace gc::director
