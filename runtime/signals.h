/// Signals that Java code handles, such as the three that run the shutdown hooks; and SIGQUIT, for a thread dump or
/// a tool that attaches.
#pragma once

namespace runtime {

/// Makes a write to a closed pipe, or past the limit on file sizes, fail instead of ending the process.
void survive_failed_writes();

/// Undoes the parent's blocking of the signals that the VM needs. Call it before any thread starts.
void unblock_signals();

/// Starts the thread that hands signals to jdk.internal.misc.Signal. Those that came earlier have waited for it.
void start_signal_dispatcher();

}  // namespace runtime
