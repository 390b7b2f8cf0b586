#pragma once

#include <string>

#include "vm/core/thread.h"

namespace runtime {

/// What SIGQUIT prints, in the form of HotSpot's. It needs no java.lang.Thread and no room in the heap.
std::string thread_dump(vm::Thread& thread);

}  // namespace runtime
