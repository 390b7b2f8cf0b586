/// How busy the machine is, and how much memory it has left.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/container.h"
#include "support/cpu_signals.h"
#include "support/units.h"

namespace support {

/// What the system does not report is 0.
struct MachineState {
  std::string cpu_source = "process";
  double cpu_capacity = 0;  ///< processors that the source watches
  Seconds cpu_busy{};       ///< how long they have been busy, since some fixed moment

  double load_average = 0;  ///< over a minute
  double cpu_pressure = 0;  ///< the share of the last 10 s in which some task waited for a processor
  double cpu_quota = 0;     ///< processors
  Seconds throttled{};      ///< by the quota, so far

  Bytes resident;
  Bytes memory_total;
  Bytes memory_available;
  Bytes container_limit;
  Bytes container_usage;  ///< what counts against that limit
};

/// Threads: one at a time.
class MachineMonitor {
public:
  /// `source` is process, cgroup, schedstat or system. If this system lacks it, the nearest that it has is taken.
  /// `root` is as for Container.
  explicit MachineMonitor(std::string_view source, const std::string& root = "");

  const std::string& cpu_source() const { return state_.cpu_source; }
  /// CPU time is read afresh, the rest only now and then.
  const MachineState& read(Seconds now);

private:
  std::optional<Seconds> busy_time(Seconds now);
  std::optional<Seconds> scheduled_time(Seconds now);
  /// For each allowed processor, the sum of `count` columns of its line in a table such as /proc/stat.
  std::map<int, Seconds> times_by_processor(const char* file, std::size_t first, std::size_t count, Seconds unit) const;
  std::map<int, Seconds> idle_times() const;
  void read_slow_values();
  /// Returns how long the reading will do.
  Seconds read_memory();

  std::string root_;
  Container container_;
  std::vector<int> processors_;
  std::map<int, ProcessorTime> processor_times_;
  PreemptedTime preempted_;
  MachineState state_;
  Seconds next_slow_reading_{};
  Seconds next_memory_reading_{};
};

}  // namespace support
