/// The limits and usage of this process's control group, under cgroup v1, v2 or a mix of both.
#pragma once

#include <optional>
#include <string>

#include "support/units.h"

namespace support {

class Container {
public:
  /// `root` is put before every path, so that a test can supply its own /proc and /sys.
  explicit Container(const std::string& root);
  static const Container& of_this_process();

  /// The tightest of the group's and its ancestors'. Empty if there is none.
  std::optional<Bytes> memory_limit() const;
  /// Likewise, in processors.
  std::optional<double> cpu_quota() const;

  /// The least that any of them has left under its limit, so the neighbours under a common ancestor count.
  std::optional<Bytes> memory_left() const;
  /// Of the group itself. Neither of these counts inactive file cache as used.
  std::optional<Bytes> memory_usage() const;
  /// Of all processes in the group so far.
  std::optional<Seconds> cpu_usage() const;
  std::optional<Seconds> throttled_time() const;

private:
  /// Where one controller keeps its files. Both paths are empty if it is not mounted.
  struct Group {
    std::string mount;
    std::string folder;

    /// The least value that `read` finds in the folders from this one up to the mount.
    std::optional<double> tightest(std::optional<double> (*read)(const std::string& folder)) const;
  };

  const Group& memory_group() const { return memory_.folder.empty() ? unified_ : memory_; }

  Group unified_;  ///< v2; the others are v1
  Group memory_;
  Group cpu_;
  Group cpu_accounting_;
};

/// The container's limits, unless -XX:-UseContainerSupport.
std::optional<Bytes> container_memory_limit();
std::optional<double> container_cpu_quota();

}  // namespace support
