#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace lab::heap {

/// The big-endian numbers of a file that is too large to keep in memory. Whatever is wrong with it throws Error.
class Input {
public:
  explicit Input(std::istream& stream);

  std::uint64_t size() const { return size_; }
  std::uint64_t position() const { return buffer_start_ + next_; }
  /// Nothing past `end` may be read, until the next call.
  void limit_to(std::uint64_t end) { limit_ = end; }
  /// Gives where the next `count` bytes end, which must be within that limit.
  std::uint64_t end_of(std::uint64_t count) const {
    if (count > limit_ - position()) damaged("an entry runs past the end of its record");
    return position() + count;
  }

  std::uint64_t number(std::size_t size) {
    end_of(size);
    if (filled_ - next_ < size) refill(size);
    std::uint64_t value = 0;
    while (size-- > 0) value = value << 8 | std::uint8_t(buffer_[next_++]);
    return value;
  }
  std::string bytes(std::size_t count);
  void skip(std::uint64_t count) { seek(end_of(count)); }
  void seek(std::uint64_t position);

  [[noreturn]] void damaged(std::string_view why) const;

private:
  void refill(std::size_t least);

  std::istream& stream_;
  std::uint64_t size_;
  std::uint64_t limit_;
  std::vector<char> buffer_;
  std::uint64_t buffer_start_ = 0;
  std::size_t next_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace lab::heap
