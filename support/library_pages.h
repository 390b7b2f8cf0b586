#pragma once

namespace support {

/// Unmaps the code and constants of the library that holds `address`. They come back from the system's file cache when
/// they are next used, and any thread may be using them meanwhile.
void release_library_pages(const void* address);

}  // namespace support
