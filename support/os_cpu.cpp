#include "support/os_cpu.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <ctime>
#include <utility>

#include "support/container.h"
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

/// Relaxed: a statistic that guards nothing.
std::atomic<double> compiler_seconds = 0;

}  // namespace

std::vector<int> allowed_processors() {
  cpu_set_t allowed;
  const bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;  // not with more than a cpu_set_t holds
  const long end = is_known ? CPU_SETSIZE : sysconf(_SC_NPROCESSORS_ONLN);
  std::vector<int> numbers;
  for (int number = 0; number < end; ++number)
    if (!is_known || CPU_ISSET(number, &allowed)) numbers.push_back(number);
  return numbers;
}

int processor_count() {
  if (*active_processor_count > 0) return static_cast<int>(*active_processor_count);
  const auto allowed = static_cast<double>(allowed_processors().size());
  return static_cast<int>(std::min(allowed, std::ceil(container_cpu_quota().value_or(allowed))));
}

std::int64_t monotonic_nanoseconds() { return read_clock(CLOCK_MONOTONIC).count(); }

Seconds uptime() { return read_clock(CLOCK_MONOTONIC) - process_start; }

Seconds process_cpu_time() { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

Seconds thread_cpu_time(pthread_t thread) {
  clockid_t clock{};
  check(pthread_getcpuclockid(thread, &clock) == 0, "asked for the CPU time of a thread that has ended");
  return read_clock(clock);
}

void publish_compiler_cpu_time() {
  thread_local Seconds published{};
  const Seconds total = thread_cpu_time();
  compiler_seconds.fetch_add((total - std::exchange(published, total)).count(), std::memory_order_relaxed);
}

Seconds compiler_cpu_time() { return Seconds(compiler_seconds.load(std::memory_order_relaxed)); }

}  // namespace support
