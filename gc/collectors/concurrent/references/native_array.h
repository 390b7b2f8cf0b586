#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "support/fatal.h"

namespace gc::concurrent {

/// A worker's list of plain entries outside the heap. It keeps its memory from cycle to cycle, unless a cycle uses far
/// less. Unlike a vector it grows with realloc, which remaps a large block instead of copying it.
template <class Entry>
class NativeArray {
public:
  NativeArray() = default;
  NativeArray(const NativeArray&) = delete;
  ~NativeArray() { std::free(entries_); }

  bool is_empty() const { return taken_ == size_; }
  std::size_t native_bytes() const { return capacity_ * sizeof(Entry); }

  void push(Entry entry) {
    if (size_ == capacity_) [[unlikely]]
      set_capacity(std::max(2 * capacity_, kLeastCapacity));
    entries_[size_++] = entry;
  }

  /// Visits the next `limit` entries, each a little after `prefetch` has seen it.
  template <class Prefetch, class Visit>
  void take(std::size_t limit, Prefetch prefetch, Visit visit) {
    const std::size_t end = std::min(size_, taken_ + limit);
    for (std::size_t i = std::exchange(taken_, end); i < end; ++i) {
      if (i + kPrefetchDistance < size_) prefetch(entries_[i + kPrefetchDistance]);
      visit(entries_[i]);
    }
  }

  void end_cycle() {
    if (capacity_ > kLeastCapacity && size_ < capacity_ / 4) set_capacity(std::max(2 * size_, kLeastCapacity));
    size_ = taken_ = 0;
  }

private:
  static constexpr std::size_t kLeastCapacity = 1024;
  /// About as many misses as a core can have in flight.
  static constexpr std::size_t kPrefetchDistance = 16;

  void set_capacity(std::size_t capacity) {
    entries_ = static_cast<Entry*>(std::realloc(entries_, capacity * sizeof(Entry)));
    support::check(entries_ != nullptr, "the system has memory for the lists of references");
    capacity_ = capacity;
  }

  Entry* entries_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace gc::concurrent
