/// What the command line asks the VM to do when memory runs out.
#pragma once

#include <string>
#include <string_view>

#include "vm/core/thread.h"

namespace vm {

/// Call before throwing an OutOfMemoryError for the heap or for class metadata. Only the first call acts, and it may
/// end the process. It may reach a safepoint.
void report_out_of_memory(Thread& thread, std::string_view message);

/// What that does first, if anything: the layer above dumps the heap. Set before any other thread starts.
inline void (*before_out_of_memory)(Thread& thread, std::string_view message) = nullptr;

/// HotSpot says these things on standard output, and scripts look for its words.
void announce(const std::string& line);

}  // namespace vm
