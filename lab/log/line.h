/// The syntax of one line of unified logging, whatever its decorators.
#pragma once

#include <optional>
#include <string_view>

namespace lab {

/// Takes pieces from the front of a text. A piece that is not there takes nothing.
struct Scanner {
  std::string_view rest;

  /// After any blanks.
  bool take(std::string_view prefix);
  /// Likewise. The VM's locale may have made the point a comma.
  std::optional<double> number();
  /// `46M(72%)` or `46M (72%)`, in MiB.
  std::optional<double> size();
  /// `512K`, `96M` or `2G`, in MiB.
  std::optional<double> size_with_unit();
  /// From the back: a number and its unit, after a blank.
  std::optional<double> number_at_end(std::string_view unit);
};

/// The number between the first `label` and `unit`.
std::optional<double> number_after(std::string_view text, std::string_view label, std::string_view unit);

struct LogTime {
  double seconds;
  bool is_uptime;  ///< otherwise it counts from some moment long before
};

struct LogLine {
  std::optional<LogTime> time;
  std::string_view message;
};

/// Skips what a program printed on the same line before the decorators.
LogLine split_log_line(std::string_view line);

}  // namespace lab
