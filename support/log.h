/// Unified logging, selected by `-Xlog` as in HotSpot:
///
///   const support::Log phases_log{"gc", "phases"};
///   phases_log.info("Pause Mark End {:.3f}ms", ms);
///   if (phases_log.enabled(support::Level::debug)) ...   // only to skip work on the arguments
///
/// A message that nobody asked for costs two loads and a comparison. Declare logs as globals: that is how -Xlog learns
/// of a tag that log_config.cpp does not list.
/// Threads: any thread may log; each line is written whole and unbuffered, so a crash loses none.
#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace support {

enum class Level : std::uint8_t { trace, debug, info, warning, error, off };

class Log {
public:
  /// The tags are string literals.
  Log(std::initializer_list<std::string_view> tags);

  bool enabled(Level level) const { return level >= threshold_->load(std::memory_order_relaxed); }

  template <class... Args>
  void debug(fmt::format_string<Args...> format, Args&&... args) const {
    write_if_enabled(Level::debug, format, args...);
  }
  template <class... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write_if_enabled(Level::info, format, args...);
  }
  template <class... Args>
  void warning(fmt::format_string<Args...> format, Args&&... args) const {
    write_if_enabled(Level::warning, format, args...);
  }

  /// Whether standard output gets this log's info lines. Any thread may ask, or change it.
  bool is_verbose() const;
  void set_verbose(bool wanted) const;

  struct TagSet;

private:
  void write_if_enabled(Level level, fmt::string_view format, const auto&... args) const {
    if (enabled(level)) [[unlikely]]
      write_message(level, format, fmt::make_format_args(args...));
  }
  void write_message(Level level, fmt::string_view format, fmt::format_args args) const;

  const TagSet* tag_set_;
  /// The lowest level that any output wants. Relaxed: a line is checked again under the logging lock.
  const std::atomic<Level>* threshold_;
};

struct LogConfig;
struct Problems;

/// Opens the outputs and replaces the configuration. No other thread may be logging.
void start_logging(const LogConfig& config, Problems& problems);

/// The tags of every Log made so far.
std::vector<std::string_view> declared_log_tags();

}  // namespace support
