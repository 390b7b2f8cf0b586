#include "support/container.h"

#include <algorithm>

#include "support/files.h"
#include "support/flag.h"
#include "support/text.h"

namespace support {
namespace {

Flag<bool> use_container_support{"UseContainerSupport", true,
                                 "Take the default heap size and processor count from the control group's limits"};

/// Version 1 writes "no limit" as a number near 2^63.
constexpr double kUnlimitedMemory = 1e18;

bool lists(std::string_view commas, std::string_view name) {
  const std::vector<std::string_view> names = split(commas, ',');
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Lines of /proc/self/cgroup are ID:CONTROLLERS:PATH. Version 2 has no controllers.
std::optional<std::string_view> group_path(std::string_view groups, std::string_view controller) {
  for (const std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() >= 3 && lists(fields[1], controller)) return line.substr(fields[0].size() + fields[1].size() + 2);
  }
  return std::nullopt;
}

struct Mount {
  std::string_view group;  ///< the one that appears at the mount point
  std::string_view point;
};

/// Lines of mountinfo are ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS.
std::optional<Mount> find_mount(std::string_view mounts, std::string_view controller) {
  for (const std::string_view line : split(mounts, '\n')) {
    if (line.find(controller.empty() ? " - cgroup2 " : " - cgroup ") == line.npos) continue;
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() > 4 && (controller.empty() || lists(fields.back(), controller)))
      return Mount{fields[3], fields[4]};
  }
  return std::nullopt;
}

std::optional<double> number_in(const std::string& folder, const char* file, std::string_view key = "") {
  return folder.empty() ? std::nullopt : read_number(folder + '/' + file, key);
}

std::optional<double> memory_limit_in(const std::string& folder) {
  auto limit = number_in(folder, "memory.max");
  // Version 1. This one includes the limits of ancestors, whose folders a container cannot see.
  if (!limit) limit = number_in(folder, "memory.stat", "hierarchical_memory_limit");
  if (!limit) limit = number_in(folder, "memory.limit_in_bytes");
  return limit < kUnlimitedMemory ? limit : std::nullopt;
}

/// Without the file cache that the kernel would drop before it killed anyone.
std::optional<double> memory_usage_in(const std::string& folder) {
  if (const auto usage = number_in(folder, "memory.current"))
    return *usage - std::min(*usage, number_in(folder, "memory.stat", "\ninactive_file ").value_or(0));
  const auto usage = number_in(folder, "memory.usage_in_bytes");
  if (!usage) return std::nullopt;
  return *usage - std::min(*usage, number_in(folder, "memory.stat", "total_inactive_file ").value_or(0));
}

std::optional<double> memory_left_in(const std::string& folder) {
  const auto limit = memory_limit_in(folder);
  const auto usage = limit ? memory_usage_in(folder) : std::nullopt;
  return usage ? std::optional(std::max(0.0, *limit - *usage)) : std::nullopt;
}

std::optional<double> cpu_quota_in(const std::string& folder) {
  const std::string both = read_file(folder + "/cpu.max").value_or("");
  const auto quota = both.empty() ? number_in(folder, "cpu.cfs_quota_us") : leading_number(both);
  if (!(quota > 0)) return std::nullopt;
  const auto period = both.empty() ? number_in(folder, "cpu.cfs_period_us") : leading_number(split(both, ' ').back());
  return period > 0 ? std::optional(*quota / *period) : std::nullopt;
}

std::optional<Bytes> as_bytes(std::optional<double> count) {
  return count ? std::optional(Bytes{static_cast<std::size_t>(*count)}) : std::nullopt;
}

}  // namespace

Container::Container(const std::string& root) {
  const std::string groups = read_file(root + "/proc/self/cgroup").value_or("");
  const std::string mounts = read_file(root + "/proc/self/mountinfo").value_or("");
  const auto locate = [&](std::string_view controller) -> Group {
    const auto path = group_path(groups, controller);
    const auto mount = find_mount(mounts, controller);
    if (!path || !mount) return {};
    const std::string point = root + std::string(mount->point);
    // Inside a container, the mount point is often the process's own group.
    const std::string_view hidden = mount->group == "/" ? "" : mount->group;
    const std::string_view below = path->starts_with(hidden) && *path != "/" ? path->substr(hidden.size()) : "";
    return {point, point + std::string(below)};
  };
  unified_ = locate("");
  memory_ = locate("memory");
  cpu_ = locate("cpu");
  cpu_accounting_ = locate("cpuacct");
}

const Container& Container::of_this_process() {
  static const Container& container = *new Container("");  // never destroyed: threads read it during exit
  return container;
}

std::optional<double> Container::Group::tightest(std::optional<double> (*read)(const std::string&)) const {
  std::optional<double> least;
  for (std::string at = folder; !at.empty() && at.size() >= mount.size(); at.resize(at.rfind('/')))
    if (const auto value = read(at)) least = std::min(*value, least.value_or(*value));
  return least;
}

std::optional<Bytes> Container::memory_limit() const { return as_bytes(memory_group().tightest(memory_limit_in)); }

std::optional<double> Container::cpu_quota() const {
  return (cpu_.folder.empty() ? unified_ : cpu_).tightest(cpu_quota_in);
}

std::optional<Bytes> Container::memory_left() const { return as_bytes(memory_group().tightest(memory_left_in)); }

std::optional<Bytes> Container::memory_usage() const { return as_bytes(memory_usage_in(memory_group().folder)); }

std::optional<Seconds> Container::cpu_usage() const {
  if (const auto nanoseconds = number_in(cpu_accounting_.folder, "cpuacct.usage")) return *nanoseconds * 1ns;
  if (const auto microseconds = number_in(unified_.folder, "cpu.stat", "usage_usec")) return *microseconds * 1us;
  return std::nullopt;
}

std::optional<Seconds> Container::throttled_time() const {
  if (const auto nanoseconds = number_in(cpu_.folder, "cpu.stat", "throttled_time")) return *nanoseconds * 1ns;
  if (const auto microseconds = number_in(unified_.folder, "cpu.stat", "throttled_usec")) return *microseconds * 1us;
  return std::nullopt;
}

std::optional<Bytes> container_memory_limit() {
  if (!*use_container_support) return std::nullopt;
  static const std::optional<Bytes> limit = Container::of_this_process().memory_limit();
  return limit;
}

std::optional<double> container_cpu_quota() {
  if (!*use_container_support) return std::nullopt;
  static const std::optional<double> quota = Container::of_this_process().cpu_quota();
  return quota;
}

}  // namespace support
