#include "support/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

namespace support {

std::optional<std::string> read_file(const std::string& path, std::size_t enough) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::string text;
  char buffer[4096];
  ssize_t count = 0;
  while (text.size() < enough && (count = read(descriptor, buffer, sizeof buffer)) > 0) text.append(buffer, count);
  close(descriptor);
  return count >= 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<double> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  double value = 0;
  return std::from_chars(text.begin(), text.end(), value).ec == std::errc{} ? std::optional(value) : std::nullopt;
}

std::optional<double> read_number(const std::string& path, std::string_view key) {
  const std::string text = read_file(path).value_or("");
  const std::size_t at = text.find(key);
  return at == text.npos ? std::nullopt : leading_number(std::string_view(text).substr(at + key.size()));
}

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace support
