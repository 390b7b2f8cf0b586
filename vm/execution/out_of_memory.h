/// What the command line asks the VM to do when memory runs out.
#pragma once

#include <string_view>

#include "vm/core/thread.h"

namespace vm {

/// Call before throwing an OutOfMemoryError for the heap or for class metadata. Only the first call acts, and it may
/// end the process. It may reach a safepoint.
void report_out_of_memory(Thread& thread, std::string_view message);

}  // namespace vm
