/// Runs as the user gets them: a summary, a page, or a timeline for Perfetto.
#pragma once

#include <span>

#include "lab/common/json.h"
#include "lab/run/run.h"

namespace lab {

/// docs/lab.md lists the keys, which scripts rely on.
Json summary_json(const Run& run);
/// What a key of that is called, with its unit. Empty for one that the summary does not show.
std::string_view summary_title(std::string_view key);
/// A column for each run.
std::string summary_text(std::span<const Run> runs);

/// Thins the runs until the page is under 10 MB.
std::string report_page(std::span<Run> runs);
/// Chrome's trace event format, with a process for each run.
std::string chrome_trace(std::span<const Run> runs);

}  // namespace lab
