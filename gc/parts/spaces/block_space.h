/// Memory in aligned blocks of 32 KiB, for collectors that free it piecemeal. No object crosses a block's end.
///
/// Threads: one at a time.
#pragma once

#include <vector>

#include "gc/parts/spaces/arena.h"
#include "support/function_ref.h"

namespace gc {

class BlockSpace {
public:
  static constexpr std::size_t kBlockSize = 32 << 10;
  /// A quarter of a block, which bounds the waste at its end. Larger objects belong in a LargeObjectSpace.
  static constexpr std::size_t kLargestObject = kBlockSize / 4;

  explicit BlockSpace(Arena& arena)
      : arena_(arena), untouched_(arena.reserve(arena.max_heap(), false, "blocks")), range_(untouched_) {}

  /// A free block, or nothing if the heap is full.
  Span take();
  /// Asks about each block in use, in address order.
  void free_if(support::FunctionRef<bool(Span block)> is_empty);

  const std::vector<Span>& blocks() const { return in_use_; }
  bool contains(Address object) const { return range_.contains(object); }

private:
  Arena& arena_;
  Span untouched_;
  const Span range_;
  std::vector<Span> in_use_;
  std::vector<Span> free_;  ///< highest first, so that the low ones are reused and the high ones can go back
};

}  // namespace gc
