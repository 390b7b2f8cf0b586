#include "gc/parts/spaces/large_object_space.h"

#include <algorithm>

namespace gc {

Span LargeObjectSpace::take(std::size_t size) {
  const std::size_t rounded = support::Bytes{size}.rounded_up(support::Bytes{Arena::kPageSize}).count();
  const Span pages = rounded <= arena_.room() ? gaps_.take(rounded, rounded) : Span{};
  if (!pages || !arena_.claim(pages)) {
    gaps_.add(pages);
    return {};
  }
  objects_.push_back(pages);
  used_ += rounded;
  return {pages.start, pages.start + size};
}

void LargeObjectSpace::sweep(const MarkBits& marks) {
  std::erase_if(objects_, [&](Span pages) {
    if (marks.is_marked(Address{pages.start})) return false;
    arena_.release(pages);
    used_ -= pages.size();
    return true;
  });

  // Listing the gaps afresh merges neighbours. The lowest go in last, and so come out first.
  std::ranges::sort(objects_, std::greater{}, &Span::start);
  gaps_.clear();
  std::uintptr_t end = range_.end;
  for (const Span pages : objects_) {
    gaps_.add({pages.end, end});
    end = pages.start;
  }
  gaps_.add({range_.start, end});
}

}  // namespace gc
