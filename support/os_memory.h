/// Address space and memory from the operating system. Addresses and sizes are multiples of kOsPageSize.
#pragma once

#include "support/units.h"

namespace support {

inline constexpr Bytes kOsPageSize = 4_KiB;
inline constexpr Bytes kHugePageSize = 2_MiB;

/// Address space that faults until it is committed. Null if there is none.
[[nodiscard]] void* reserve_memory(Bytes size, Bytes alignment = kOsPageSize);
/// Reserved and committed at once, for sparse tables: pages read as zero and cost nothing until they are written.
[[nodiscard]] void* map_zeroed_memory(Bytes size, Bytes alignment = kOsPageSize);
/// Gives the address space back.
void release_memory(void* start, Bytes size);

/// Makes reserved memory usable; it reads as zero. False if the system refuses.
[[nodiscard]] bool commit_memory(void* start, Bytes size);
/// Returns the memory to the system; it faults until it is committed again.
void uncommit_memory(void* start, Bytes size);
/// Returns the memory to the system, but leaves it usable; it reads as zero. Unlike uncommit_memory this never splits
/// a mapping, of which a process may have only about 65,000.
void discard_memory(void* start, Bytes size);

/// Asks for transparent huge pages. The wish outlasts commits and uncommits.
void prefer_huge_pages(void* start, Bytes size);
/// Backs committed memory with real pages now, rather than at each first touch.
void pretouch_memory(void* start, Bytes size);

/// The machine's, or the container's limit if that is less.
Bytes physical_memory();
Bytes resident_memory();
Bytes peak_resident_memory();

}  // namespace support
