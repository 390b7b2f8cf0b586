#include "lab/heap/input.h"

#include <algorithm>

#include "lab/common/error.h"

namespace lab::heap {

Input::Input(std::istream& stream) : stream_(stream), buffer_(128 << 10) {
  const std::streamoff end = stream.rdbuf()->pubseekoff(0, std::ios::end, std::ios::in);
  if (end < 0) throw Error("it is not a file that can be read more than once");
  limit_ = size_ = end;
}

std::string Input::bytes(std::size_t count) {
  std::string text;
  while (text.size() < count) text += char(number(1));
  return text;
}

void Input::seek(std::uint64_t position) {
  if (position >= buffer_start_ && position - buffer_start_ <= filled_) {
    next_ = position - buffer_start_;
    return;
  }
  buffer_start_ = position;
  next_ = filled_ = 0;
}

void Input::refill(std::size_t least) {
  buffer_start_ = position();
  next_ = 0;
  stream_.seekg(std::streamoff(buffer_start_));
  stream_.read(buffer_.data(), std::streamsize(std::min<std::uint64_t>(buffer_.size(), size_ - buffer_start_)));
  filled_ = stream_.gcount();
  if (filled_ < least) throw Error("it cannot be read at byte {}", position());
}

void Input::damaged(std::string_view why) const {
  throw Error("the dump is damaged near byte {}: {}", position(), why);
}

}  // namespace lab::heap
