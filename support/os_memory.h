/// Address space and memory from the operating system. Addresses and sizes are multiples of kOsPageSize.
#pragma once

#include "support/units.h"

namespace support {

inline constexpr Bytes kOsPageSize = 4_KiB;

/// Address space that reads as zero, and costs nothing until it is written. Null if there is none.
[[nodiscard]] void* map_zeroed_memory(Bytes size, Bytes alignment = kOsPageSize);
/// Gives the address space back.
void release_memory(void* start, Bytes size);

/// Returns the memory to the system, but leaves it usable; it reads as zero. Protecting it instead would split the
/// mapping, and a process may have only about 65,000.
void discard_memory(void* start, Bytes size);

/// Asks for transparent huge pages. The wish outlasts discard_memory.
void prefer_huge_pages(void* start, Bytes size);
/// Backs memory with real pages now, rather than at each first touch.
void pretouch_memory(void* start, Bytes size);

/// The machine's, or the container's limit if that is less.
Bytes physical_memory();
Bytes resident_memory();

}  // namespace support
