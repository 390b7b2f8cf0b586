#pragma once

#include <cstdint>

#include "classfile/class_file.h"
#include "classfile/error.h"

namespace classfile {

struct Truncated : Error {
  Truncated() : Error(Kind::class_format, "Truncated class file") {}
};

/// Reads big-endian numbers from the front of some bytes. Reading past their end is a format error.
class ByteReader {
public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  ByteView rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }

  ByteView take(std::size_t count) {
    if (count > rest_.size()) [[unlikely]]
      truncated();
    const ByteView taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  ByteView take_rest() { return take(rest_.size()); }

  std::uint8_t u1() { return take(1)[0]; }
  std::uint16_t u2() {
    const ByteView bytes = take(2);
    return bytes[0] << 8 | bytes[1];
  }
  std::uint32_t u4() {
    const ByteView bytes = take(4);
    return std::uint32_t(bytes[0]) << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
  }

private:
  [[noreturn, gnu::cold, gnu::noinline]] static void truncated() { throw Truncated(); }

  ByteView rest_;
};

}  // namespace classfile
