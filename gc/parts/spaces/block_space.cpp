#include "gc/parts/spaces/block_space.h"

#include <algorithm>

namespace gc {

Span BlockSpace::take() {
  if (free_.empty()) {
    const Span fresh = untouched_.take(kBlockSize, kBlockSize);
    if (!fresh) return {};
    free_.push_back(fresh);
  }
  if (!arena_.claim(free_.back())) return {};
  in_use_.push_back(free_.back());
  free_.pop_back();
  return in_use_.back();
}

void BlockSpace::free_if(support::FunctionRef<bool(Span)> is_empty) {
  std::ranges::sort(in_use_, {}, &Span::start);
  std::erase_if(in_use_, [&](Span block) {
    if (!is_empty(block)) return false;
    arena_.release(block);
    free_.push_back(block);
    return true;
  });
  std::ranges::sort(free_, std::greater{}, &Span::start);
}

}  // namespace gc
