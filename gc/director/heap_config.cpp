#include "gc/director/heap_config.h"

#include <algorithm>
#include <bit>

namespace gc::director {

Bytes HeapConfig::headroom() const {
  // minivm has no medium pages, but counts ZGC's so that the rules fire where ZGC's do.
  const Bytes medium_page = std::min(Bytes{std::bit_floor(max_heap.count() / 32)}, 32_MiB);
  return kPageSize * concurrent_workers + (medium_page > kPageSize ? medium_page : 0_B);
}

int default_concurrent_workers(int processors, Bytes max_heap) {
  return std::max(1, std::min((processors + 3) / 4, static_cast<int>(max_heap.scaled(0.02) / kPageSize)));
}

Bytes default_soft_max_heap(Bytes max_heap, bool max_heap_was_given) {
  return max_heap_was_given ? max_heap : max_heap.scaled(0.9);
}

}  // namespace gc::director
