/// What minivm says as it dies.
#pragma once

namespace runtime {

/// From now on a fault or an abort prints the thread's native and Java frames, the collector's phase and the flags;
/// and a want of native memory or threads that nothing handles ends the process with a message and status 1.
void report_crashes();

}  // namespace runtime
