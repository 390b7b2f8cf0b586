/// A sweep's folder keeps copies of its users' files, so that it can be repeated on another machine.
#pragma once

#include "lab/sweep/comparison.h"

namespace lab {

/// Copies the scripts, collectors, argument files and programs, and with `has_data` the files that the programs'
/// arguments name. Those may be private, and a folder is made to be passed on.
void keep_inputs(const Sweep& sweep, bool has_data);

/// Unpacks the sweep's copies into `folder`, and gives a plan that runs them on this installation's VMs.
Plan plan_to_repeat(const Sweep& earlier, const fs::path& folder);

/// The medians of both side by side, and where each ran, as Markdown.
std::string repetition_text(const Sweep& earlier, const Sweep& later, const Comparison& now);

}  // namespace lab
