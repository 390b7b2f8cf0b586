/// The lines of HotSpot's G1, Parallel and Serial collectors.
#pragma once

#include "lab/log/history.h"
#include "lab/log/line.h"

namespace lab {

/// What follows `GC(n) `. False unless it is the end of a pause or of a concurrent cycle.
bool read_pause_line(Scanner message, LogHistory& history);

}  // namespace lab
