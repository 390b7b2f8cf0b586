/// -XX:WatchEvents, through which `minivm-lab watch` hears of a run. docs/heap.md says what is drawn.
#pragma once

#include "vm/core/handle.h"

namespace runtime {

/// Both do nothing without the flag. The first comes before the heap is made, and the second is a safepoint.
void start_watching();
void finish_watching(vm::Thread& thread);

/// The VM's arguments, as the launcher of source files should see them.
vm::Handle new_source_launcher_arguments(vm::Thread& thread);

}  // namespace runtime
