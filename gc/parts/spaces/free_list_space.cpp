#include "gc/parts/spaces/free_list_space.h"

#include <algorithm>

namespace gc {

Span FreeListSpace::take(std::size_t least, std::size_t wanted) {
  if (least > BlockSpace::kLargestObject) return large_.take(least);
  const Span chunk = lists_.take(least, wanted);
  used_in_blocks_ += chunk.size();
  return chunk;
}

bool FreeListSpace::sweep_for(std::size_t least, const MarkBits& marks) {
  if (least > BlockSpace::kLargestObject || unswept_.empty()) return false;
  marks.for_each_gap(unswept_.back(), [&](Span gap) { lists_.add(gap); });
  unswept_.pop_back();
  return true;
}

bool FreeListSpace::grow_for(std::size_t least) {
  constexpr std::size_t kReserveDivisor = 16;
  const std::size_t reserve = arena_.max_heap() / kReserveDivisor;
  const bool should_collect = arena_.room() <= reserve && used_in_blocks_ - surviving_in_blocks_ >= reserve;
  const Span block = least > BlockSpace::kLargestObject || should_collect ? Span{} : blocks_.take();
  lists_.add(block);
  return bool(block);
}

Span FreeListSpace::allocate(std::size_t least, std::size_t wanted, const MarkBits& marks) {
  Span chunk = take(least, wanted);
  while (!chunk && (sweep_for(least, marks) || grow_for(least))) chunk = take(least, wanted);
  return chunk;
}

void FreeListSpace::start_sweeping(const MarkBits& marks) {
  large_.sweep(marks);
  lists_.clear();
  unswept_.clear();
  used_in_blocks_ = 0;
  blocks_.free_if([&](Span block) {
    const std::size_t live = marks.marked_bytes(block);
    used_in_blocks_ += live;
    if (live != 0 && live != block.size()) unswept_.push_back(block);
    return live == 0;
  });
  surviving_in_blocks_ = used_in_blocks_;
  std::ranges::reverse(unswept_);
}

void FreeListSpace::for_each_span(support::FunctionRef<void(Span)> visit) const {
  for (const Span block : blocks_.blocks()) visit(block);
  for (const Span pages : large_.objects()) visit(pages);
}

}  // namespace gc
