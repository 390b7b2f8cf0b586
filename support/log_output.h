#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/log_config.h"

namespace support {

/// While a simulation points this at its own clock, lines have that time, and their dates count from 1970.
inline const Seconds* modelled_time = nullptr;
/// The errno of a write that failed, to any output. 0 if none has.
inline std::atomic<int> lost_output_error = 0;

/// One open destination of log lines. A file that exists, or grows too large, is kept as NAME.0, NAME.1 and so on;
/// behind a symbolic link, NAME is the link's target. The first output that is lost gets a warning on standard error.
/// Threads: the caller holds the logging lock.
class LogOutput {
public:
  /// Throws std::system_error if the file cannot be opened.
  explicit LogOutput(LogOutputConfig config);
  LogOutput(const LogOutput&) = delete;
  ~LogOutput();

  const LogOutputConfig& config() const { return config_; }
  void select(LogSelector selector) { config_.selectors.push_back(std::move(selector)); }
  /// After a loss it carries on once it can, with a line that marks the gap.
  void write(Level level, std::string_view tags, std::string_view message);
  /// As it is, with no decorations. After a loss it writes nothing more, so that the file has no gap.
  void write_text(std::string_view text);
  bool has_lost_output() const { return has_lost_output_; }

private:
  /// Sets the present file aside and starts an empty one. False, with errno set, if that fails.
  bool start_file();
  std::string decorations(Level level, std::string_view tags);
  /// False if some of the text was lost.
  bool append(std::string_view text);

  LogOutputConfig config_;
  std::string path_;
  bool is_ours_to_replace_ = false;  ///< not so a pipe, a device, or a file that the parent process opened
  int descriptor_ = -1;
  Bytes written_;
  std::optional<std::size_t> archive_;  ///< the number last used
  bool has_lost_output_ = false;
  bool is_in_gap_ = false;
  std::map<Decorator, std::size_t> widths_;  ///< the widest text so far, which keeps columns aligned
};

}  // namespace support
