#include "runtime/heap_dump/hprof_file.h"

#include <endian.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <system_error>
#include <utility>

namespace runtime {
namespace {

constexpr std::size_t kBufferSize = 1 << 20;
constexpr std::size_t kRecordHeadSize = 9;

}  // namespace

HprofFile::HprofFile(std::string path) : path_(std::move(path)), buffer_(kBufferSize) {
  // O_EXCL refuses a symbolic link too.
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "Unable to create " + path_);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  put_bytes(std::as_bytes(std::span("JAVA PROFILE 1.0.2")));
  put(std::uint32_t{sizeof(void*)}, std::int64_t{std::chrono::duration_cast<std::chrono::milliseconds>(now).count()});
}

HprofFile::~HprofFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!is_whole_) unlink(path_.c_str());
}

void HprofFile::begin(Record tag, std::size_t size) {
  end_segment();
  put(tag, std::uint32_t{0}, std::uint32_t(size));
}

void HprofFile::begin(Entry tag, std::size_t size) {
  const std::size_t with_tag = 1 + size;
  if (!is_in_segment_ || used_ + with_tag > kBufferSize) {
    end_segment();
    flush();
    // An entry that the buffer cannot hold is a segment by itself.
    begin(Record::segment, with_tag);
    is_in_segment_ = used_ + with_tag <= kBufferSize;
  }
  put(tag);
}

void HprofFile::end_segment() {
  if (!std::exchange(is_in_segment_, false)) return;
  const std::uint32_t length = htobe32(used_ - kRecordHeadSize);
  std::memcpy(&buffer_[kRecordHeadSize - sizeof length], &length, sizeof length);
}

void HprofFile::put_number(std::uint64_t value, std::size_t size) {
  if (used_ + size > kBufferSize) flush();
  while (size-- > 0) buffer_[used_++] = std::byte(value >> 8 * size);
}

void HprofFile::put_value(const void* value, std::size_t size) {
  std::uint64_t number = 0;
  std::memcpy(&number, value, size);
  put_number(number, size);
}

void HprofFile::put_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    if (used_ == kBufferSize) flush();
    const std::size_t size = std::min(bytes.size(), kBufferSize - used_);
    std::memcpy(&buffer_[used_], bytes.data(), size);
    used_ += size;
    bytes = bytes.subspan(size);
  }
}

void HprofFile::flush() {
  for (std::size_t done = 0; done < used_ && error_ == 0;) {
    const ssize_t written = write(descriptor_, &buffer_[done], used_ - done);
    if (written >= 0) {
      done += written;
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
  flushed_ += std::exchange(used_, 0);
}

std::uint64_t HprofFile::close() {
  begin(Record::end, 0);
  flush();
  if (::close(std::exchange(descriptor_, -1)) != 0 && error_ == 0) error_ = errno;
  if (error_ != 0) throw std::system_error(error_, std::generic_category(), "Unable to write " + path_);
  is_whole_ = true;
  return flushed_;
}

}  // namespace runtime
