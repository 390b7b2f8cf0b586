/// -XX:+VerifyHeap: walks all that is reachable, trusting no marks, and aborts on the first broken invariant.
///
/// Threads: the coordinator, in a pause, while no object is moving.
#pragma once

#include <string_view>

#include "gc/memory/page.h"

namespace gc {

class Collector;

/// What the pause has just done.
enum class Checkpoint : std::uint8_t { mark_start, young_mark_end, old_mark_end };

/// `phase` is for the report.
void verify_heap(Collector& collector, std::string_view phase, Checkpoint checkpoint);

/// Fills a page that is about to be freed with bytes that are no object's header.
void poison(const Page& page);

}  // namespace gc
