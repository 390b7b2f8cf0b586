#pragma once

#include <cstdint>
#include <vector>

#include "support/os_memory.h"

namespace lab::heap {

template <class T>
struct HugePageAllocator {
  using value_type = T;
  bool operator==(const HugePageAllocator&) const = default;

  T* allocate(std::size_t count) {
    T* block = std::allocator<T>().allocate(count);
    const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(block) & -support::kOsPageSize.count();
    support::prefer_huge_pages(reinterpret_cast<void*>(page), support::Bytes{count * sizeof(T)});
    return block;
  }
  void deallocate(T* block, std::size_t count) { std::allocator<T>().deallocate(block, count); }
};

/// A value for each object or slot. These are read in no order, and on small pages most reads would miss the TLB.
template <class T>
using Column = std::vector<T, HugePageAllocator<T>>;

}  // namespace lab::heap
