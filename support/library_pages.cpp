#include "support/library_pages.h"

#include <link.h>
#include <sys/mman.h>

#include <span>

#include "support/os_memory.h"

namespace support {

void release_library_pages(const void* address) {
  auto wanted = reinterpret_cast<std::uintptr_t>(address);
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* data) {
        const std::span segments(library->dlpi_phdr, library->dlpi_phnum);
        const std::uintptr_t offset = *static_cast<std::uintptr_t*>(data) - library->dlpi_addr;
        bool holds_address = false;
        for (const auto& segment : segments)
          holds_address |= segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
        if (!holds_address) return 0;
        for (const auto& segment : segments) {
          if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
          const Bytes start = Bytes{library->dlpi_addr + segment.p_vaddr}.rounded_up(kOsPageSize);
          const Bytes end = Bytes{library->dlpi_addr + segment.p_vaddr + segment.p_filesz}.rounded_down(kOsPageSize);
          madvise(reinterpret_cast<void*>(start.count()), (end - start).count(), MADV_DONTNEED);
        }
        return 1;
      },
      &wanted);
}

}  // namespace support
