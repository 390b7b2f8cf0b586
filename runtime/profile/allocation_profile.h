/// -XX:AllocationProfile. docs/heap.md has the method and the format.
#pragma once

#include "vm/core/thread.h"

namespace runtime {

/// Both do nothing without the flag. The first comes once the class library has booted.
void start_allocation_profile(vm::Thread& thread);
void write_allocation_profile(vm::Thread& thread);

}  // namespace runtime
