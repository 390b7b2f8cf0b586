/// Where each marked object goes when all slide down together, worked out from the mark bits alone: one new address is
/// stored for each 512 bytes, and the marked words in between are counted (Kermany and Petrank, "The Compressor",
/// PLDI 2006). So objects need no word for a forwarding pointer, and may move before all edges are updated.
///
/// Threads: one at a time.
#pragma once

#include <cstring>

#include "gc/parts/mark_bits.h"

namespace gc {

class SlidingTable {
public:
  SlidingTable(Span heap, const MarkBits& marks) : marks_(marks), chunk_targets_(heap) {}

  /// Has the marked objects of a space's memory follow one another from `to` on. Returns where they will end.
  std::uintptr_t plan(Span from, std::uintptr_t to) {
    for (std::uintptr_t chunk = from.start; chunk < from.end; chunk += MarkBits::kChunkSize) {
      chunk_targets_[chunk] = to;
      to += marks_.marked_bytes({chunk, chunk + MarkBits::kChunkSize});
    }
    return to;
  }

  /// Valid until the marks change.
  Address new_address(Address object) const {
    const auto address = std::uintptr_t(object);
    return Address{chunk_targets_[address] + marks_.marked_bytes({address & ~(MarkBits::kChunkSize - 1), address})};
  }

private:
  const MarkBits& marks_;
  SideTable<std::uintptr_t, MarkBits::kChunkSize> chunk_targets_;
};

/// The two places may overlap. Returns the new one.
inline Span slide_object(Address object, Address to) {
  const std::size_t size = size_of(object);
  if (to != object) std::memmove(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(object), size);
  return {std::uintptr_t(to), std::uintptr_t(to) + size};
}

}  // namespace gc
