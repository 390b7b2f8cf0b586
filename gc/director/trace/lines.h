#pragma once

#include <istream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace gc::director::trace {

/// The input is not something that this version can read. The message names the line.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The lines of a trace or a log that are not blank, without a byte order mark or a carriage return. Memory does not
/// grow with the input.
class Lines {
public:
  explicit Lines(std::istream& input);

  /// Empty at the end. Valid until the next call. Throws FormatError for UTF-16, and for a line over the limit.
  std::optional<std::string_view> next();
  /// The next call gives the same line again.
  void put_back() { is_put_back_ = true; }

  long number() const { return number_; }
  /// No newline followed the line, so it may have been cut short.
  bool is_unterminated() const { return input_.eof(); }

private:
  std::istream& input_;
  std::unique_ptr<char[]> buffer_;
  std::optional<std::string_view> line_;
  long number_ = 0;
  bool is_put_back_ = false;
};

}  // namespace gc::director::trace
