#include "support/os_cpu.h"

#include <sched.h>
#include <unistd.h>

#include <ctime>

#include "support/fatal.h"
#include "support/flag.h"

namespace support {
namespace {

Flag<std::int64_t> active_processor_count{"ActiveProcessorCount", -1, -1, 4096,
                                          "Processors that the VM assumes; -1 asks the system"};

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

const std::chrono::nanoseconds process_start = read_clock(CLOCK_MONOTONIC);

}  // namespace

int processor_count() {
  if (*active_processor_count > 0) return static_cast<int>(*active_processor_count);
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));  // more processors than a cpu_set_t holds
}

std::int64_t monotonic_nanoseconds() { return read_clock(CLOCK_MONOTONIC).count(); }

Seconds uptime() { return read_clock(CLOCK_MONOTONIC) - process_start; }

Seconds process_cpu_time() { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

Seconds thread_cpu_time(pthread_t thread) {
  clockid_t clock{};
  check(pthread_getcpuclockid(thread, &clock) == 0, "asked for the CPU time of a thread that has ended");
  return read_clock(clock);
}

}  // namespace support
