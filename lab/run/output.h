/// Runs as the user gets them: a summary, a page, or a timeline for Perfetto.
#pragma once

#include <span>

#include "lab/common/json.h"
#include "lab/run/run.h"

namespace lab {

/// docs/lab.md lists the keys, which scripts rely on.
Json summary_json(const Run& run);
/// A column for each run.
std::string summary_text(std::span<const Run> runs);

/// Thins the runs until the page is under 10 MB.
std::string report_page(std::span<Run> runs);
/// Chrome's trace event format, with a process for each run.
std::string chrome_trace(std::span<const Run> runs);

}  // namespace lab
