#include "support/log_output.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <system_error>
#include <utility>

#include "support/os_cpu.h"
#include "support/text.h"

namespace support {
namespace {

namespace fs = std::filesystem;
using Kind = LogOutputConfig::Kind;

std::int64_t whole(Seconds time, double per_second) { return static_cast<std::int64_t>(time.count() * per_second); }

Seconds line_uptime() { return modelled_time ? *modelled_time : uptime(); }
std::int64_t host_millis() { return whole(std::chrono::system_clock::now().time_since_epoch(), 1e3); }
std::int64_t epoch_millis() { return modelled_time ? whole(*modelled_time, 1e3) : host_millis(); }

std::string calendar_text(std::int64_t millis, const char* format, decltype(localtime_r) to_calendar) {
  const std::time_t seconds = millis / 1000;
  std::tm calendar{};
  char text[64];
  return {text, std::strftime(text, sizeof text, format, to_calendar(&seconds, &calendar))};
}

std::string iso_time(decltype(localtime_r) to_calendar) {
  const std::int64_t now = epoch_millis();
  return calendar_text(now, fmt::format("%FT%T.{:03}%z", now % 1000).c_str(), to_calendar);
}

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

std::string decoration(Decorator decorator, Level level, std::string_view tags) {
  switch (decorator) {
    case Decorator::time: return iso_time(localtime_r);
    case Decorator::utctime: return iso_time(gmtime_r);
    case Decorator::uptime: return fmt::format("{:.3f}s", line_uptime().count());
    case Decorator::timemillis: return fmt::format("{}ms", epoch_millis());
    case Decorator::uptimemillis: return fmt::format("{}ms", whole(line_uptime(), 1e3));
    case Decorator::timenanos:
      return fmt::format("{}ns", modelled_time ? whole(*modelled_time, 1e9) : monotonic_nanoseconds());
    case Decorator::uptimenanos: return fmt::format("{}ns", whole(line_uptime(), 1e9));
    case Decorator::hostname: return host_name();
    case Decorator::pid: return std::to_string(getpid());
    case Decorator::tid: return std::to_string(gettid());
    case Decorator::level: return std::string(level_name(level));
    case Decorator::tags: return std::string(tags);
  }
  __builtin_unreachable();
}

std::string expand_placeholders(std::string path) {
  if (const std::size_t at = path.find("%p"); at != path.npos) path.replace(at, 2, std::to_string(getpid()));
  if (const std::size_t at = path.find("%hn"); at != path.npos) path.replace(at, 3, host_name());
  if (const std::size_t at = path.find("%t"); at != path.npos)
    path.replace(at, 2, calendar_text(host_millis(), "%F_%H-%M-%S", localtime_r));
  return path;
}

/// The regular file that the path leads to, or will once it is made. Empty for anything else, and for a path that goes
/// through /proc as /dev/stdout does.
std::optional<fs::path> file_behind(fs::path path) {
  constexpr int kMostLinks = 40;  // the kernel's limit
  std::error_code failed;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, failed); ++links) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), failed);
    if (folder.string().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path, failed);
  }
  const fs::file_type type = fs::symlink_status(path, failed).type();
  return type == fs::file_type::regular || type == fs::file_type::not_found ? std::optional(path) : std::nullopt;
}

/// Which of PATH.0 to PATH.(count - 1) is the first that is free, or else the oldest.
std::size_t first_archive(const std::string& path, std::size_t count) {
  std::size_t oldest = 0;
  auto oldest_time = fs::file_time_type::max();
  for (std::size_t i = 0; i < count; ++i) {
    std::error_code missing;
    const auto time = fs::last_write_time(fmt::format("{}.{}", path, i), missing);
    if (missing) return i;
    if (time < oldest_time) std::tie(oldest, oldest_time) = std::pair(i, time);
  }
  return oldest;
}

std::string folded(std::string_view message) {
  std::string line;
  for (const char c : message) line += c == '\n' ? "\\n" : c == '\\' ? "\\\\" : std::string(1, c);
  return line;
}

}  // namespace

LogOutput::LogOutput(LogOutputConfig config) : config_(std::move(config)), path_(expand_placeholders(config_.path)) {
  if (config_.kind != Kind::file) {
    descriptor_ = config_.kind == Kind::standard_output ? STDOUT_FILENO : STDERR_FILENO;
    path_ = config_.kind == Kind::standard_output ? "stdout" : "stderr";
    return;
  }
  if (const std::optional<fs::path> file = file_behind(path_)) {
    path_ = *file;
    is_ours_to_replace_ = true;
  }
  if (!start_file()) throw std::system_error(errno, std::generic_category());
}

LogOutput::~LogOutput() {
  if (config_.kind == Kind::file) close(descriptor_);
}

bool LogOutput::start_file() {
  written_ = {};
  if (is_ours_to_replace_ && config_.file_count > 0 && access(path_.c_str(), F_OK) == 0) {
    // Files that fill quickly have the same time, so only the first choice goes by that.
    archive_ = archive_ ? (*archive_ + 1) % config_.file_count : first_archive(path_, config_.file_count);
    if (std::rename(path_.c_str(), fmt::format("{}.{}", path_, *archive_).c_str()) != 0) return false;
  }
  const int descriptor =
      open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (is_ours_to_replace_ ? O_TRUNC : 0), 0666);
  if (descriptor < 0) return false;
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = descriptor;
  return true;
}

std::string LogOutput::decorations(Level level, std::string_view tags) {
  std::string text;
  for (const Decorator decorator : config_.decorators) {
    const std::string value = decoration(decorator, level, tags);
    std::size_t& width = widths_[decorator];
    width = std::max(width, value.size());
    text += fmt::format("[{:<{}}]", value, width);
  }
  return text.empty() ? text : text + ' ';
}

void LogOutput::write(Level level, std::string_view tags, std::string_view message) {
  std::string text = is_in_gap_ ? "\n[minivm: lines were lost here]\n" : "";
  const std::string start = decorations(level, tags);
  const std::string whole = config_.folds_lines ? folded(message) : std::string(message);
  for (const std::string_view line : split(whole, '\n')) text += fmt::format("{}{}\n", start, line);
  is_in_gap_ = !append(text);
}

void LogOutput::write_text(std::string_view text) {
  if (!has_lost_output_) append(text);
}

bool LogOutput::append(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) {
      lost_output_error = errno;
      // A full disk or a closed pipe must not stop the program, as fmt::print would by throwing.
      if (!std::exchange(has_lost_output_, true))
        std::fprintf(stderr, "minivm: warning: lost output to '%s', which is incomplete: %s\n", path_.c_str(),
                     std::strerror(errno));
      return false;
    }
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }

  written_ += Bytes{text.size()};
  const bool rotates = is_ours_to_replace_ && config_.file_count > 0 && config_.file_size > 0_B;
  if (rotates && written_ >= config_.file_size) start_file();  // if it fails, the old file grows on
  return true;
}

}  // namespace support
