/// Segregated free lists: one for each size up to 256 bytes, and one for each power of two beyond.
///
/// The lists are kept outside the heap, so free memory is not touched until it is used.
/// Threads: one at a time.
#pragma once

#include <array>
#include <vector>

#include "gc/object/span.h"

namespace gc {

class FreeLists {
public:
  void add(Span chunk);
  /// Splits a chunk from the smallest class that fits. Nothing if no chunk has `least` bytes.
  Span take(std::size_t least, std::size_t wanted);
  void clear();

private:
  static constexpr std::size_t kClasses = 64;

  Span split(std::size_t size_class, std::size_t index, std::size_t least, std::size_t wanted);

  std::array<std::vector<Span>, kClasses> lists_;
  std::uint64_t occupied_ = 0;  ///< a bit for each list that is not empty
};

}  // namespace gc
