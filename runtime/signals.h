/// Signals that Java code handles, such as the three that run the shutdown hooks.
#pragma once

namespace runtime {

/// Starts the thread that hands signals to jdk.internal.misc.Signal. Those that came earlier have waited for it.
void start_signal_dispatcher();

}  // namespace runtime
