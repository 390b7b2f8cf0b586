#pragma once

#include "gc/director/snapshot.h"
#include "gc/director/zgc/options.h"

namespace gc::director::zgc {

/// What the flags fix for this cycle, if anything.
std::optional<int> given_tenuring_threshold(const Snapshot& s, const Options& options);

/// The age from which the young marking that just ended promotes. Objects stay young for longer when they die off
/// quickly with age and there is room to keep them.
int tenuring_threshold(const Snapshot& s, const Options& options);

/// Each age needs its own headroom, and together they may take a quarter of the heap.
int default_max_tenuring_threshold(const HeapConfig& config);

}  // namespace gc::director::zgc
