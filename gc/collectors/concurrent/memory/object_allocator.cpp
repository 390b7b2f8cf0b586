#include "gc/collectors/concurrent/memory/object_allocator.h"

#include <cstring>

#include "gc/parts/buffers.h"

namespace gc::concurrent {
namespace {

static_assert(kLargestBuffer <= kSmallObjectLimit);

/// Relocation waits for critical sections, so waiting for relocation inside one would never end.
bool may_stall(const Mutator& mutator) { return mutator.state->critical_depth == 0; }

}  // namespace

Address ObjectAllocator::allocate(Mutator& mutator, std::size_t size) {
  if (size > kSmallObjectLimit) return allocate_large(mutator, size);
  return allocate_beside_buffer(mutator, size,
                                [&](std::size_t least, std::size_t most) { return take_zeroed(mutator, least, most); });
}

Address ObjectAllocator::allocate_large(Mutator& mutator, std::size_t size) {
  pacer_.charge(mutator, size);
  Page* page = stalls_.is_blocking() && may_stall(mutator) ? nullptr : allocator_.claim_large(size);
  if (!page && may_stall(mutator)) page = stalls_.wait_for_large_page(mutator, size);
  if (!page) return Address::null;
  on_page_(*page);
  // Zeroing may take long, so pauses go ahead. They cannot see the page before it has a label.
  binding_.block(mutator, [&] { PageAllocator::zero_large(*page); });
  pages_.relabel(*page, kEdenAge);
  mutator.state->taken += size;
  return Address{page->start};
}

Span ObjectAllocator::take_zeroed(Mutator& mutator, std::size_t least, std::size_t most) {
  pacer_.charge(mutator, most);
  do {
    if (const Span run = try_to_take(least, most)) {
      std::memset(reinterpret_cast<void*>(run.start), 0, run.size());
      return run;
    }
  } while (may_stall(mutator) && stalls_.wait_for_small_page(mutator));
  return {};
}

Span ObjectAllocator::try_to_take(std::size_t least, std::size_t most) {
  Page* opened = nullptr;
  const Span run = eden_.take(least, most, [&] {
    opened = stalls_.is_blocking() ? nullptr : allocator_.claim_small();
    if (opened) pages_.relabel(*opened, kEdenAge);
    return opened;
  });
  if (opened) on_page_(*opened);
  return run;
}

}  // namespace gc::concurrent
