#pragma once

#include <string>
#include <string_view>

namespace support {

std::string_view vm_version();

/// Of the class library in use. The launcher sets it before it makes the heap.
inline std::string jdk_version;

}  // namespace support
