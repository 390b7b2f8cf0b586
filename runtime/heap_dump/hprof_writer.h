/// Objects, classes, threads and roots in HPROF's terms. docs/heap.md says how they differ from HotSpot's.
#pragma once

#include "runtime/heap_dump/hprof_file.h"
#include "runtime/heap_dump/snapshot.h"

namespace runtime {

void write_hprof(const HeapSnapshot& snapshot, HprofFile& file);

}  // namespace runtime
