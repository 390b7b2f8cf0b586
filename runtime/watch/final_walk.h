#pragma once

#include <string>

#include "runtime/heap_dump/snapshot.h"
#include "runtime/watch/tracked_objects.h"

namespace runtime {

/// What the heap itself says, for a page to check its last frame against: as a JSON list, each reachable instance and
/// class of the program's. No walk finds garbage, so it also has what lies at the addresses of `drawn`.
std::string describe_heap(const HeapSnapshot& snapshot, const std::vector<Tracked>& drawn);

/// Events give addresses from the start of the heap.
std::uintptr_t heap_offset(gc::Address address);

}  // namespace runtime
