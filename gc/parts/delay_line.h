#pragma once

#include <array>
#include <cstddef>

namespace gc {

/// A short first-in, first-out queue. An item waits here while the memory that it needs is prefetched.
template <class T, std::size_t kCapacity>
class DelayLine {
public:
  bool is_empty() const { return pushed_ == popped_; }
  bool is_full() const { return pushed_ - popped_ == kCapacity; }

  void push(T item) { items_[pushed_++ % kCapacity] = item; }
  T pop() { return items_[popped_++ % kCapacity]; }

private:
  std::array<T, kCapacity> items_;
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
};

}  // namespace gc
