#pragma once

#include "gc/director/trace/reader.h"
#include "lab/common/files.h"
#include "lab/run/run.h"
#include "support/function_ref.h"

namespace lab {

/// A trace or a log, whichever it is. A log has a run for each process. Throws Error with the file's name.
std::vector<Run> read_runs(const fs::path& path, Window window = {});

/// The rest of a trace. `also` sees each decision. Throws FormatError.
Run read_trace(gc::director::trace::Reader& reader, Window window,
               support::FunctionRef<void(const gc::director::trace::Record&)> also);

/// Opens a trace for `use`, and warns if that finds it cut short. Throws Error with the file's name.
void with_trace(const fs::path& path, support::FunctionRef<void(gc::director::trace::Reader&)> use);

}  // namespace lab
