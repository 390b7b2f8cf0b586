#include "gc/collector.h"

#include "gc/trace/verifier.h"

namespace gc {

void Collector::free_page(Page& page) {
  if (settings.verify) poison(page);
  remembered.forget(page);
  allocator.free(page);
  stalls.memory_freed();
}

void Collector::release_side_tables(const Page& granule) {
  marks.release(granule);
  postponed.release(granule);
  remembered.release(granule);
}

}  // namespace gc
