#include "gc/collector.h"

#include "gc/trace/verifier.h"

namespace gc {

void Collector::free_page(Page& page) {
  if (settings.verify) poison(page);
  remembered.forget(page);
  allocator.free(page);
  stalls.memory_freed();
}

}  // namespace gc
