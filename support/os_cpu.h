/// Clocks and processors.
#pragma once

#include <pthread.h>

#include <cstdint>

#include "support/units.h"

namespace support {

/// How many processors this process may run on, or -XX:ActiveProcessorCount.
int processor_count();

/// The clock of System.nanoTime.
std::int64_t monotonic_nanoseconds();
/// Monotonic time since the process started.
Seconds uptime();

/// User and system time of all threads, ended ones included.
Seconds process_cpu_time();
/// The same for one live thread.
Seconds thread_cpu_time(pthread_t thread = pthread_self());

}  // namespace support
