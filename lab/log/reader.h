#pragma once

#include "gc/director/trace/lines.h"
#include "lab/run/run.h"

namespace lab {

/// Reads a log of minivm, or of HotSpot's ZGC, G1, Parallel or Serial collector: a run for each process that wrote to
/// it. Lines that are not the collector's are skipped. Throws Error if it is another collector's or no collector's, or
/// if its lines are out of order.
std::vector<Run> read_log(gc::director::trace::Lines& lines, Window window = {});

}  // namespace lab
