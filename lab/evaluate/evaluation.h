/// An evaluation as the user gets it: a verdict, a page, and figures and tables for a paper.
#pragma once

#include "lab/sweep/comparison.h"

namespace lab {

/// Prints the verdict, and writes the rest into the sweep's folder. The figures are in `formats`, or in all if that is
/// empty.
void publish_evaluation(const Sweep& sweep, const Comparison& comparison, const Words& formats);

}  // namespace lab
