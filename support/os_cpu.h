/// Clocks and processors.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <vector>

#include "support/units.h"

namespace support {

/// The numbers of the processors that this process may run on, in rising order.
std::vector<int> allowed_processors();
/// How many of them its container's quota can keep busy, or -XX:ActiveProcessorCount.
int processor_count();

/// The clock of System.nanoTime.
std::int64_t monotonic_nanoseconds();
/// Monotonic time since the process started.
Seconds uptime();

/// User and system time of all threads, ended ones included.
Seconds process_cpu_time();
/// The same for one live thread.
Seconds thread_cpu_time(pthread_t thread = pthread_self());

/// Each compiler thread calls the first after each method, so that the director can read their total.
void publish_compiler_cpu_time();
Seconds compiler_cpu_time();

}  // namespace support
