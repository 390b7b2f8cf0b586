/// Go's pacer: let the heap grow by GOGC percent of the live set, and start each collection just early enough to end
/// by then. Go has one generation, so every collection is a major, unless an old trigger decides that.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director::go {

/// `growth` is GOGC as a share.
Bytes heap_goal(Bytes live, double growth);
/// `cons_mark` is the bytes allocated for each byte marked, were program and collector to get equal CPU time.
Bytes trigger_point(Bytes live, Bytes goal, Bytes to_scan, double cons_mark);

}  // namespace gc::director::go
