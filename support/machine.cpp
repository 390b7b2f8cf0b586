#include "support/machine.h"

#include <unistd.h>

#include <algorithm>

#include "support/files.h"
#include "support/os_cpu.h"
#include "support/os_memory.h"
#include "support/text.h"

namespace support {
namespace {

/// These take some ten files to read.
constexpr Seconds kSlowInterval = 500ms;
/// Memory is read again before programs that fill this much a second could have taken half of what is left.
constexpr Bytes kFastestGrowth = 4_GiB;

// Columns of a processor's line, counting its name as 0.
constexpr std::size_t kSchedstatRunTime = 7;
constexpr std::size_t kStatIdleAndIowait = 4;

Seconds stat_tick() { return Seconds(1) / static_cast<double>(sysconf(_SC_CLK_TCK)); }

}  // namespace

MachineMonitor::MachineMonitor(std::string_view source, const std::string& root)
    : root_(root),
      container_(root.empty() ? Container::of_this_process() : Container(root)),
      processors_(allowed_processors()),
      preempted_(root),
      state_{.cpu_source = std::string(source)} {
  if (!busy_time(0s)) state_.cpu_source = "system";
  if (!busy_time(0s)) state_.cpu_source = "process";
  processor_times_.clear();  // those readings had no true time

  const auto allowed = static_cast<double>(processors_.size());
  if (cpu_source() == "process") {
    state_.cpu_capacity = processor_count();
  } else if (cpu_source() == "cgroup") {
    state_.cpu_capacity = std::min(allowed, container_.cpu_quota().value_or(allowed));
  } else {
    state_.cpu_capacity = allowed;
  }
}

const MachineState& MachineMonitor::read(Seconds now) {
  state_.cpu_busy = busy_time(now).value_or(state_.cpu_busy);
  if (now >= next_slow_reading_) {
    read_slow_values();
    next_slow_reading_ = now + kSlowInterval;
  }
  if (now >= next_memory_reading_) next_memory_reading_ = now + read_memory();
  return state_;
}

std::optional<Seconds> MachineMonitor::busy_time(Seconds now) {
  if (cpu_source() == "process") return process_cpu_time() + preempted_.update(now);
  if (cpu_source() == "cgroup") return container_.cpu_usage();
  if (cpu_source() == "schedstat") return scheduled_time(now);
  std::optional<Seconds> busy;
  for (const auto& [processor, idle] : idle_times()) busy = busy.value_or(now * processors_.size()) - idle;
  return busy;
}

std::optional<Seconds> MachineMonitor::scheduled_time(Seconds now) {
  const std::map<int, Seconds> idle = idle_times();
  std::optional<Seconds> busy;
  for (const auto& [processor, slices] : times_by_processor("/proc/schedstat", kSchedstatRunTime, 1, 1ns)) {
    const auto its_idle = idle.contains(processor) ? std::optional(idle.at(processor)) : std::nullopt;
    busy = busy.value_or(0s) + processor_times_[processor].update(now, slices, its_idle, stat_tick());
  }
  return busy;
}

std::map<int, Seconds> MachineMonitor::idle_times() const {
  return times_by_processor("/proc/stat", kStatIdleAndIowait, 2, stat_tick());
}

std::map<int, Seconds> MachineMonitor::times_by_processor(const char* file, std::size_t first, std::size_t count,
                                                          Seconds unit) const {
  const std::string table = read_file(root_ + file).value_or("");
  std::map<int, Seconds> times;
  for (const std::string_view line : split(table, '\n')) {
    if (!line.starts_with("cpu")) continue;
    const std::vector<std::string_view> columns = split(line, ' ');
    const auto number = leading_number(columns[0].substr(3));  // the line of totals has none
    if (!number || columns.size() < first + count) continue;
    const int processor = static_cast<int>(*number);
    if (!std::binary_search(processors_.begin(), processors_.end(), processor)) continue;
    for (std::size_t i = first; i < first + count; ++i)
      times[processor] += leading_number(columns[i]).value_or(0) * unit;
  }
  return times;
}

void MachineMonitor::read_slow_values() {
  state_.load_average = read_number(root_ + "/proc/loadavg").value_or(0);
  state_.cpu_pressure = read_number(root_ + "/proc/pressure/cpu", "avg10=").value_or(0) / 100;
  state_.cpu_quota = container_.cpu_quota().value_or(0);
  state_.throttled = container_.throttled_time().value_or(0s);
  state_.memory_total = physical_memory();
  state_.container_limit = container_.memory_limit().value_or(0_B);
}

Seconds MachineMonitor::read_memory() {
  state_.resident = resident_memory();
  state_.memory_available = (1_KiB).scaled(read_number(root_ + "/proc/meminfo", "MemAvailable:").value_or(0));
  const std::optional<Bytes> in_group = state_.container_limit > 0_B ? container_.memory_left() : std::nullopt;
  state_.container_usage = in_group ? state_.container_limit - *in_group : container_.memory_usage().value_or(0_B);
  const Bytes in_machine = state_.memory_available > 0_B ? state_.memory_available : state_.memory_total;
  const Bytes left = std::min(in_machine, in_group.value_or(in_machine));
  return std::clamp<Seconds>(Seconds{left / kFastestGrowth / 2}, 10ms, kSlowInterval);
}

}  // namespace support
