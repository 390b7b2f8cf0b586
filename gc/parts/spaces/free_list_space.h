/// A heap in which nothing moves: blocks whose gaps are swept lazily into free lists, and large objects beside them.
///
/// Invariant: from start_sweeping() to the next collection the marks do not change, since the sweep reads them.
/// Threads: one at a time.
#pragma once

#include "gc/parts/spaces/block_space.h"
#include "gc/parts/spaces/large_object_space.h"

namespace gc {

class FreeListSpace {
public:
  explicit FreeListSpace(Arena& arena) : arena_(arena), blocks_(arena), large_(arena) {}

  /// From what is on the lists now, or for a large object from its own space. Nothing if no chunk fits.
  Span take(std::size_t least, std::size_t wanted);
  /// Puts the unmarked runs of one more block on the lists. False if none is left, or `least` needs no block.
  bool sweep_for(std::size_t least, const MarkBits& marks);
  /// Puts a free block on them. False if the heap is full, or `least` needs no block.
  ///
  /// One survivor holds a whole block, so blocks could take all of a heap that is mostly gaps. They leave a reserve for
  /// large objects, unless a collection has just freed too little.
  bool grow_for(std::size_t least);

  /// The three in turn, until one gives memory.
  Span allocate(std::size_t least, std::size_t wanted, const MarkBits& marks);

  /// After marking: frees the blocks and large objects that have no mark, and queues the other blocks.
  void start_sweeping(const MarkBits& marks);

  /// Each block, and the pages of each large object.
  void for_each_span(support::FunctionRef<void(Span)> visit) const;
  std::size_t used() const { return used_in_blocks_ + large_.used(); }

private:
  Arena& arena_;
  BlockSpace blocks_;
  LargeObjectSpace large_;
  FreeLists lists_;
  std::vector<Span> unswept_;
  std::size_t used_in_blocks_ = 0;
  std::size_t surviving_in_blocks_ = 0;
};

}  // namespace gc
