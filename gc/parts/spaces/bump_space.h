/// Contiguous memory that is handed out from the bottom up, and freed from the top down.
///
/// Threads: one at a time.
#pragma once

#include "gc/parts/spaces/arena.h"

namespace gc {

class BumpSpace {
public:
  /// `name` is for the page map.
  BumpSpace(Arena& arena, std::size_t capacity, std::string_view name = {})
      : arena_(&arena), range_(arena.reserve(capacity, false, name)), free_{range_.start, range_.start} {}

  /// Between `least` and `wanted` bytes, or nothing if the space or the heap is full.
  Span take(std::size_t least, std::size_t wanted) {
    if (free_.size() < wanted && !claim_up_to(top() + wanted) && !claim_up_to(top() + least)) return {};
    return free_.take(least, wanted);
  }
  Span take(std::size_t size) { return take(size, size); }

  std::uintptr_t bottom() const { return range_.start; }
  std::uintptr_t top() const { return free_.start; }
  Span in_use() const { return {bottom(), top()}; }
  std::size_t used() const { return top() - bottom(); }
  bool contains(Address object) const { return range_.contains(object); }

  /// Frees all from `new_top` up.
  void shrink_to(std::uintptr_t new_top);
  void clear() { shrink_to(bottom()); }

private:
  bool claim_up_to(std::uintptr_t end);

  Arena* arena_;
  Span range_;
  Span free_;  ///< from the top to the end of what is claimed
};

}  // namespace gc
