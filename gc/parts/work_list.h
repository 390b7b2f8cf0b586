/// The grey objects of a marking: a stack, and after it a short queue in which each waits while it is fetched from
/// memory (Cher, Hosking and Vijaykumar, "Software prefetching for mark-sweep garbage collection", ASPLOS 2004).
///
/// Threads: one at a time.
#pragma once

#include <vector>

#include "gc/object/address.h"
#include "gc/parts/delay_line.h"

namespace gc {

class WorkList {
public:
  void push(Address object) { stack_.push_back(object); }
  bool is_empty() const { return stack_.empty() && fetching_.is_empty(); }

  Address pop() {
    for (; !fetching_.is_full() && !stack_.empty(); stack_.pop_back()) {
      __builtin_prefetch(reinterpret_cast<const void*>(stack_.back()));
      fetching_.push(stack_.back());
    }
    // One long array must not cost memory for ever.
    if (stack_.empty() && stack_.capacity() > kMostKept) [[unlikely]]
      stack_.shrink_to_fit();
    return fetching_.pop();
  }

private:
  static constexpr std::size_t kMostKept = 1 << 17;

  std::vector<Address> stack_;
  DelayLine<Address, 8> fetching_;
};

}  // namespace gc
