#include "gc/memory/object_allocator.h"

#include <cstring>

#include "gc/mutator_state.h"

namespace gc {
namespace {

// A buffer doubles with each refill, so a thread never holds much more than it has used.
constexpr std::size_t kSmallestBuffer = 2 << 10;
static_assert(kLargestBuffer <= kSmallObjectLimit);
/// A buffer is given up only when less than this share of it is left.
constexpr std::size_t kWasteDivisor = 32;

/// Relocation waits for critical sections, so waiting for relocation inside one would never end.
bool may_stall(const Mutator& mutator) { return mutator.state->critical_depth == 0; }

}  // namespace

Address ObjectAllocator::allocate(Mutator& mutator, std::size_t size) {
  if (size > kSmallObjectLimit) return allocate_large(mutator, size);

  std::size_t& buffer_size = mutator.state->buffer_size;
  const bool keep_buffer = mutator.buffer_end - mutator.buffer_top > buffer_size / kWasteDivisor;
  if (keep_buffer || size > kLargestBuffer / 4) return Address{take_zeroed(mutator, size, size).start};

  buffer_size = std::clamp(buffer_size * 2, kSmallestBuffer, kLargestBuffer);
  const Run run = take_zeroed(mutator, size, std::max(size, buffer_size));
  if (!run) return Address::null;
  mutator.state->taken -= mutator.buffer_end - mutator.buffer_top;
  mutator.buffer_top = run.start + size;
  mutator.buffer_end = run.end;
  return Address{run.start};
}

void ObjectAllocator::retire_buffer(Mutator& mutator) {
  mutator.state->taken -= mutator.buffer_end - mutator.buffer_top;
  mutator.buffer_top = mutator.buffer_end = 0;
  mutator.state->buffer_size = mutator.state->buffer_size / 4 / kSmallestBuffer * kSmallestBuffer;
}

Address ObjectAllocator::allocate_large(Mutator& mutator, std::size_t size) {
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

Run ObjectAllocator::take_zeroed(Mutator& mutator, std::size_t least, std::size_t most) {
  do {
    if (const Run run = try_to_take(least, most)) {
      std::memset(reinterpret_cast<void*>(run.start), 0, run.size());
      mutator.state->taken += run.size();
      return run;
    }
  } while (may_stall(mutator) && stalls_.wait_for_small_page(mutator));
  return {};
}

Run ObjectAllocator::try_to_take(std::size_t least, std::size_t most) {
  Page* opened = nullptr;
  const Run run = eden_.take(least, most, [&] {
    opened = stalls_.is_blocking() ? nullptr : allocator_.claim_small();
    if (opened) pages_.relabel(*opened, kEdenAge);
    return opened;
  });
  if (opened) on_page_(*opened);
  return run;
}

}  // namespace gc
