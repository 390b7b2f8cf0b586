#include "gc/director/trace/lines.h"

#include <fmt/core.h>

#include <utility>

#include "support/text.h"

namespace gc::director::trace {
namespace {

/// A header holds whole scripts.
constexpr std::streamsize kLongestLine = 16 << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

Lines::Lines(std::istream& input) : input_(input), buffer_(std::make_unique_for_overwrite<char[]>(kLongestLine)) {}

std::optional<std::string_view> Lines::next() {
  if (std::exchange(is_put_back_, false)) return line_;
  while (input_.getline(buffer_.get(), kLongestLine)) {
    std::string_view line(buffer_.get(), input_.gcount() - (input_.eof() ? 0 : 1));
    if (number_ == 0 && support::is_utf16(line)) throw FormatError(std::string(support::kUtf16Advice));
    if (++number_ == 1 && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (number_ == 1 && input_.eof() && line.find('\r') != line.npos)
      throw FormatError("its lines end with CR alone; save it with LF or CRLF");
    if (!line.empty()) return line_ = line;
  }
  if (input_.bad()) throw FormatError(fmt::format("line {}: it cannot be read", number_ + 1));
  if (!input_.eof()) throw FormatError(fmt::format("line {}: it is longer than 16 MiB", number_ + 1));
  return line_ = std::nullopt;
}

}  // namespace gc::director::trace
