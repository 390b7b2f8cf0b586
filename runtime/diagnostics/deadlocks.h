#pragma once

#include <vector>

#include "runtime/diagnostics/thread_samples.h"

namespace runtime {

/// Threads of which each waits for a lock that the next holds, and the last for the first's.
using Deadlock = std::vector<ThreadSample>;

std::vector<Deadlock> find_deadlocks(vm::Thread& thread, bool only_monitors);

}  // namespace runtime
