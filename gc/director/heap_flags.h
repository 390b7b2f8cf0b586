/// The flags that give a heap its dimensions, for a real heap and a simulated one alike.
#pragma once

#include <string_view>

#include "gc/director/heap_config.h"

namespace gc::director {

/// The flags that decide what the two functions give.
inline constexpr std::string_view kDimensionFlags[] = {
    "MaxHeapSize",          "MaxRAM",        "MaxRAMPercentage", "MinRAMPercentage",
    "InitialRAMPercentage", "MinHeapSize",   "InitialHeapSize",  "SoftMaxHeapSize",
    "ActiveProcessorCount", "ConcGCThreads", "ZYoungGCThreads",  "ZOldGCThreads"};

HeapConfig heap_config_from_flags();
Bytes soft_max_heap_from_flags();

}  // namespace gc::director
