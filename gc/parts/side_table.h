#pragma once

#include <span>

#include "gc/parts/mapping.h"

namespace gc {

/// A T for each `kGranule` bytes of the heap, kept outside it. All start as zero, and cost memory once written.
template <class T, std::size_t kGranule>
class SideTable {
public:
  /// `heap` starts at a multiple of the granule.
  explicit SideTable(Span heap)
      : memory_((heap.size() / kGranule + 1) * sizeof(T)), base_(memory_.start() - heap.start / kGranule * sizeof(T)) {}

  T& operator[](std::uintptr_t address) const { return *reinterpret_cast<T*>(base_ + address / kGranule * sizeof(T)); }
  T& operator[](Address object) const { return (*this)[std::uintptr_t(object)]; }
  /// The entries of every granule that the span touches.
  std::span<T> of(Span span) const {
    return span ? std::span<T>(&(*this)[span.start], &(*this)[span.end - 1] + 1) : std::span<T>();
  }

private:
  Mapping memory_;
  std::uintptr_t base_;
};

}  // namespace gc
