/// Turns a user's collector into a shared library, and keeps that in a cache.
#pragma once

#include <string>

namespace gc {

/// The path of the library. It is made anew unless the source, each header that it includes, the compiler and this
/// build of the VM are all as they were. The compiler writes to standard error. Any failure ends the process.
std::string compiled_collector(const std::string& source);

}  // namespace gc
