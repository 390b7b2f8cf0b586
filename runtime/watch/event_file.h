/// The file of -XX:WatchEvents: a JSON object on each line, whose `is` says what has happened. lab/web/watch_frames.js
/// reads them all. Each is written at once, so a run that crashes leaves the steps that led there.
///
/// Threads: one at a time.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "gc/director/trace/json.h"
#include "support/log_output.h"

namespace runtime {

using gc::director::trace::json_string;

/// Of items that are JSON already, or numbers.
template <class Items>
std::string json_list(const Items& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

class EventFile {
public:
  /// Throws std::system_error.
  explicit EventFile(const std::string& path)
      : output_({.kind = support::LogOutputConfig::Kind::file, .path = path, .file_size = support::Bytes{0}}) {}

  /// Each of the `members` starts with its comma.
  template <class... Values>
  void write(std::string_view kind, fmt::format_string<Values...> members, Values&&... values) {
    output_.write_text(
        fmt::format("{{\"is\":\"{}\"{}}}\n", kind, fmt::format(members, std::forward<Values>(values)...)));
  }

private:
  support::LogOutput output_;
};

}  // namespace runtime
