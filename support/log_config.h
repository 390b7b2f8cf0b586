/// What the `-Xlog:SELECTORS:OUTPUT:DECORATORS:OPTIONS` arguments add up to.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/log.h"
#include "support/units.h"

namespace support {

/// In the order in which they are printed.
enum class Decorator {
  time,
  utctime,
  uptime,
  timemillis,
  uptimemillis,
  timenanos,
  uptimenanos,
  hostname,
  pid,
  tid,
  level,
  tags
};

/// `gc+heap*=debug`
struct LogSelector {
  std::set<std::string, std::less<>> tags;
  bool allows_more_tags = false;
  Level level = Level::info;
};

struct LogOutputConfig {
  enum class Kind { standard_output, standard_error, file };

  Kind kind = Kind::standard_output;
  std::string path;
  std::vector<LogSelector> selectors;
  std::set<Decorator> decorators = {Decorator::uptime, Decorator::level, Decorator::tags};
  // Rotation, with HotSpot's defaults.
  std::size_t file_count = 5;
  Bytes file_size = 20_MiB;
  bool folds_lines = false;  ///< a message of several lines is written as one

  /// The last selector that matches decides.
  Level level_for(std::span<const std::string_view> tags) const;
};

struct LogConfig {
  /// Until told otherwise, warnings go to standard output.
  std::vector<LogOutputConfig> outputs = {{.selectors = {{.allows_more_tags = true, .level = Level::warning}}}};

  /// Adds what follows `-Xlog:`, or says what is wrong with it.
  [[nodiscard]] std::optional<std::string> add(std::string_view specification);
};

std::string_view level_name(Level level);
/// What -Xlog:help prints.
std::string log_help();

}  // namespace support
