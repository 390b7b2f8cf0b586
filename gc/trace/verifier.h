/// -XX:+VerifyHeap: walks all that is reachable, trusting no marks, and aborts on the first broken invariant.
///
/// Threads: the coordinator, in a pause, while no object is moving.
#pragma once

#include <string_view>

#include "gc/memory/page.h"

namespace gc {

class Collector;

/// `just_marked` is the generation whose marking ended in this pause, if any.
void verify_heap(Collector& collector, std::string_view phase, Generation just_marked);

/// Fills a page that is about to be freed with bytes that are no object's header.
void poison(const Page& page);

}  // namespace gc
