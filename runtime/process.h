/// The process as java leaves it to programs and native libraries: its limits, and the way that it ends.
#pragma once

namespace runtime {

/// Raises the limit on open files as far as it may go.
void raise_process_limits();

/// Runs the exit handlers of native libraries, and ends the process. Other threads go on meanwhile, but see below.
[[noreturn]] void exit_process(int status);
/// Never returns once another thread is in exit_process. For a stopped thread that is about to call into a library.
void wait_if_exiting();

}  // namespace runtime
