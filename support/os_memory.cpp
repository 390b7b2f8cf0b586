#include "support/os_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

#include "support/container.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "support/reservation.h"

namespace support {
namespace {

Flag<bool> use_huge_pages{"UseTransparentHugePages", true, "Ask the system for huge pages, above all for the heap"};

}  // namespace

void* map_zeroed_memory(Bytes size, Bytes alignment) { return map_aligned(size, alignment, PROT_READ | PROT_WRITE); }

void release_memory(void* start, Bytes size) {
  if (size > 0_B) munmap(start, size.count());
}

void discard_memory(void* start, Bytes size) {
  check(madvise(start, size.count(), MADV_DONTNEED) == 0, "discarded memory that is not mapped or not aligned");
}

void prefer_huge_pages(void* start, Bytes size) {
  if (*use_huge_pages) madvise(start, size.count(), MADV_HUGEPAGE);
}

// Swapping zero for zero is a write that loses nothing, even if another thread uses the page. ThreadSanitizer would
// take it for a race.
[[clang::disable_sanitizer_instrumentation]] void pretouch_memory(void* start, Bytes size) {
  for (std::size_t offset = 0; offset < size.count(); offset += kOsPageSize.count())
    __sync_val_compare_and_swap(static_cast<char*>(start) + offset, 0, 0);
}

Bytes physical_memory() {
  const Bytes installed = kOsPageSize * sysconf(_SC_PHYS_PAGES);
  return std::min(installed, container_memory_limit().value_or(installed));
}

Bytes resident_memory() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return kOsPageSize * resident_pages;
}

}  // namespace support
