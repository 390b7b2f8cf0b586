#pragma once

#include <string>

#include "gc/parts/usage.h"
#include "vm/core/thread.h"

namespace runtime {

/// What SIGQUIT prints, in the form of HotSpot's. It needs no java.lang.Thread and no room in the heap.
/// The locks of java.util.concurrent take a search of the heap.
std::string thread_dump(vm::Thread& thread, bool with_synchronizers = false);

/// Its last line.
std::string describe_heap_usage(const gc::HeapUsage& usage);

}  // namespace runtime
