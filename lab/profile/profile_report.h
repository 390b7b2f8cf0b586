/// What `minivm-lab report` makes of an allocation profile.
#pragma once

#include "lab/commands/commands.h"

namespace lab {

/// By the start of a regular file.
bool is_allocation_profile(const std::string& path);
int report_profile(const ReportOptions& options);

}  // namespace lab
