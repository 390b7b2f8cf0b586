#pragma once

#include <map>
#include <string>
#include <string_view>

#include "support/log_config.h"

namespace support {

/// One open destination of log lines. A file that exists, or grows too large, is kept as NAME.0, NAME.1 and so on.
/// Threads: the caller holds the logging lock.
class LogOutput {
public:
  /// Throws std::system_error if the file cannot be opened.
  explicit LogOutput(LogOutputConfig config);
  LogOutput(const LogOutput&) = delete;
  ~LogOutput();

  const LogOutputConfig& config() const { return config_; }
  void write(Level level, std::string_view tags, std::string_view line);
  /// As it is, with no decorations.
  void write_text(std::string_view text);

private:
  /// Sets the present file aside and starts an empty one. False, with errno set, if that fails.
  bool start_file();

  LogOutputConfig config_;
  std::string path_;
  int descriptor_ = -1;
  Bytes written_;
  std::map<Decorator, std::size_t> widths_;  ///< the widest text so far, which keeps columns aligned
};

}  // namespace support
