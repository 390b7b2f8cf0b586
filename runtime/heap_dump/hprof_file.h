/// The records of an HPROF 1.0.2 file with 8-byte identifiers, written as a stream. All numbers are big-endian.
///
///   record       [ tag : 1 ][ time : 4 ][ length : 4 ] body
///   segment      a record whose body is a run of entries, each [ tag : 1 ] fields, with no length of its own
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace runtime {

/// A failure to write is kept until close(), since the writer works in a pause.
class HprofFile {
public:
  enum class Record : std::uint8_t { text = 1, load_class, frame = 4, trace, segment = 0x1c, end = 0x2c };
  enum class Entry : std::uint8_t {
    jni_global = 1,
    jni_local,
    java_frame,
    sticky_class = 5,
    thread = 8,
    class_dump = 0x20,
    instance,
    object_array,
    primitive_array,
    unknown_root = 0xff,
  };
  /// The most bytes that an entry can have after its tag.
  static constexpr std::size_t kLargestEntry = UINT32_MAX - 1;

  /// Makes a new file that only its owner can read, or throws std::system_error.
  explicit HprofFile(std::string path);
  /// Deletes the file, unless it was closed whole.
  ~HprofFile();
  HprofFile(const HprofFile&) = delete;

  /// Each is followed by exactly `size` bytes.
  void begin(Record tag, std::size_t size);
  void begin(Entry tag, std::size_t size);

  /// Each takes as many bytes as its type has. A pointer is an identifier.
  template <class... Values>
  void put(Values... values) {
    (put_number(std::uint64_t(values), sizeof values), ...);
  }
  void put_number(std::uint64_t value, std::size_t size);
  void put_bytes(std::span<const std::byte> bytes);
  /// A number of the machine's own byte order, from the heap.
  void put_value(const void* value, std::size_t size);

  /// Gives the file's size, or throws std::system_error.
  std::uint64_t close();

private:
  void end_segment();
  void flush();

  const std::string path_;
  int descriptor_;
  int error_ = 0;
  bool is_whole_ = false;
  std::uint64_t flushed_ = 0;
  std::vector<std::byte> buffer_;
  std::size_t used_ = 0;
  /// Whether the buffer starts with a segment whose length is still open.
  bool is_in_segment_ = false;
};

}  // namespace runtime
