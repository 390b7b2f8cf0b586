#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/object/address.h"

namespace gc {

/// The memory from `start` up to `end`. An empty one means "no room".
struct Span {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;

  std::size_t size() const { return end - start; }
  explicit operator bool() const { return start != end; }
  bool contains(std::uintptr_t address) const { return address - start < size(); }
  bool contains(Address object) const { return contains(std::uintptr_t(object)); }

  /// Cuts off and returns the first `wanted` bytes, or all if there are fewer. Nothing if there are under `least`.
  Span take(std::size_t least, std::size_t wanted) {
    if (size() < least) return {};
    const Span front{start, size() < wanted ? end : start + wanted};
    start = front.end;
    return front;
  }
};

}  // namespace gc
