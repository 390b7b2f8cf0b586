/// Objects that have whole pages to themselves, and never move.
///
/// Threads: one at a time.
#pragma once

#include "gc/parts/mark_bits.h"
#include "gc/parts/spaces/arena.h"
#include "gc/parts/spaces/free_lists.h"

namespace gc {

class LargeObjectSpace {
public:
  /// Twice the heap's size in addresses, so that gaps between objects seldom keep a large one out.
  explicit LargeObjectSpace(Arena& arena)
      : arena_(arena), range_(arena.reserve(2 * arena.max_heap(), true, "large objects")) {
    gaps_.add(range_);
  }

  /// Exactly `size` bytes, or nothing if the heap is full.
  Span take(std::size_t size);
  /// Frees the objects that are not marked.
  void sweep(const MarkBits& marks);

  /// The pages of each object, which starts at the first.
  const std::vector<Span>& objects() const { return objects_; }
  std::size_t used() const { return used_; }
  bool contains(Address object) const { return range_.contains(object); }

private:
  Arena& arena_;
  const Span range_;
  std::vector<Span> objects_;
  FreeLists gaps_;
  std::size_t used_ = 0;
};

}  // namespace gc
