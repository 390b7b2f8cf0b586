/// What is in the heap, in full or as a count of each class. Both are safepoints, need no java.lang.Thread, and work on
/// a full heap.
#pragma once

#include <string>

#include "vm/core/thread.h"

namespace runtime {

/// Without a collection first, objects that only weak references lead to are there too. Unreachable ones never are.
enum class Collect : bool { no, first };

/// Gives HotSpot's line about a file that has been made. Throws std::system_error, and then leaves no file.
std::string dump_heap(vm::Thread& thread, const std::string& path, Collect collect);

/// For a stopped thread that is about to end the process, which would leave a part of a dump.
void wait_for_heap_dumps();

/// In the form of HotSpot's.
std::string class_histogram(vm::Thread& thread, Collect collect);

}  // namespace runtime
