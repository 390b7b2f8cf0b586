#include "lab/log/line.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <ctime>
#include <string>

namespace lab {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// `2026-12-26T07:06:48.903+0100`
std::optional<double> calendar_seconds(std::string_view text) {
  constexpr std::size_t kLength = 28;
  if (text.size() != kLength || text[10] != 'T') return std::nullopt;
  const auto digits = [&](std::size_t at, std::size_t count) {
    int value = 0;
    std::from_chars(&text[at], &text[at] + count, value);
    return value;
  };
  std::tm calendar{.tm_sec = digits(17, 2),
                   .tm_min = digits(14, 2),
                   .tm_hour = digits(11, 2),
                   .tm_mday = digits(8, 2),
                   .tm_mon = digits(5, 2) - 1,
                   .tm_year = digits(0, 4) - 1900};
  const int zone = (text[23] == '-' ? -60 : 60) * (digits(24, 2) * 60 + digits(26, 2));
  return static_cast<double>(timegm(&calendar) - zone) + digits(20, 3) / 1e3;
}

std::optional<LogTime> time_in(std::string_view decorator) {
  constexpr double kLongestUptime = 1e9;
  if (const auto seconds = calendar_seconds(decorator)) return LogTime{*seconds, false};
  Scanner scanner{decorator};
  const std::optional<double> count = scanner.number();
  if (!count) return std::nullopt;
  if (scanner.take("s")) return LogTime{*count, true};
  if (scanner.take("ms")) return LogTime{*count / 1e3, *count / 1e3 < kLongestUptime};
  // timenanos and uptimenanos look alike.
  if (scanner.take("ns")) return LogTime{*count / 1e9, false};
  return std::nullopt;
}

}  // namespace

bool Scanner::take(std::string_view prefix) {
  const std::string_view text = rest.substr(std::min(rest.find_first_not_of(' '), rest.size()));
  if (!text.starts_with(prefix)) return false;
  rest = text.substr(prefix.size());
  return true;
}

std::optional<double> Scanner::number() {
  take("");
  if (rest.empty() || !is_digit(rest[0])) return std::nullopt;
  double digits = 0;
  double scale = 0;  // until the point
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (is_digit(rest[0])) {
      digits = digits * 10 + (rest[0] - '0');
      scale *= 10;
    } else if (scale == 0 && (rest[0] == '.' || rest[0] == ',') && rest.size() > 1 && is_digit(rest[1])) {
      scale = 1;
    } else {
      break;
    }
  }
  return digits / std::max(scale, 1.0);
}

std::optional<double> Scanner::size() {
  Scanner ahead = *this;
  const std::optional<double> mib = ahead.number();
  if (!mib || !ahead.take("M") || !ahead.take("(") || !ahead.number() || !ahead.take("%)")) return std::nullopt;
  *this = ahead;
  return mib;
}

std::optional<double> Scanner::size_with_unit() {
  const std::optional<double> count = number();
  for (const auto& [unit, mib] : {std::pair{"K", 0x1p-10}, {"M", 1.0}, {"G", 0x1p10}, {"T", 0x1p20}})
    if (count && take(unit)) return *count * mib;
  return std::nullopt;
}

std::optional<double> Scanner::number_at_end(std::string_view unit) {
  const std::size_t blank = rest.rfind(' ');
  if (blank == rest.npos) return std::nullopt;
  Scanner last{rest.substr(blank)};
  const std::optional<double> value = last.number();
  if (!value || last.rest != unit) return std::nullopt;
  rest = rest.substr(0, blank);
  return value;
}

std::optional<double> number_after(std::string_view text, std::string_view label, std::string_view unit) {
  const std::size_t at = text.find(label);
  if (at == text.npos) return std::nullopt;
  Scanner scanner{text.substr(at + label.size())};
  const std::optional<double> number = scanner.number();
  return scanner.take(unit) ? number : std::nullopt;
}

LogLine split_log_line(std::string_view line) {
  // Each `] ` may end the decorators. The first whose brackets hold a time does; failing that, the line's first.
  LogLine untimed{.message = line};
  for (std::size_t end = line.find("] "); end != line.npos; end = line.find("] ", end + 1)) {
    std::optional<LogTime> best;
    std::string_view before = line.substr(0, end + 1);
    while (before.ends_with(']')) {
      const std::size_t open = before.find_last_of("[]", before.size() - 2);
      if (before.size() < 2 || open == before.npos || before[open] != '[') break;
      const auto time = time_in(before.substr(open + 1, before.size() - open - 2));
      if (time && (!best || time->is_uptime > best->is_uptime)) best = time;
      before = before.substr(0, open);
    }
    if (best) return {best, line.substr(end + 2)};
    if (before.empty()) untimed.message = line.substr(end + 2);
  }
  return untimed;
}

}  // namespace lab
