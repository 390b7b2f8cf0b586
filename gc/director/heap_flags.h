/// The flags that give a heap its dimensions, for a real heap and a simulated one alike.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director {

HeapConfig heap_config_from_flags();
Bytes soft_max_heap_from_flags();

}  // namespace gc::director
