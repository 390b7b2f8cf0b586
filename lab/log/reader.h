#pragma once

#include "gc/director/trace/lines.h"
#include "lab/run/run.h"

namespace lab {

/// Reads a log in generational ZGC's format, from HotSpot or minivm. Lines that are not the collector's are skipped.
/// Throws Error if it is another collector's, or no collector's.
Run read_log(gc::director::trace::Lines& lines);

}  // namespace lab
