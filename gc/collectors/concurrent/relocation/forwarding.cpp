#include "gc/collectors/concurrent/relocation/forwarding.h"

#include <numeric>

#include "support/fatal.h"

namespace gc::concurrent {
namespace {

constexpr std::size_t kPageWords = kPageSize / 8;

/// Gives an index with a part for every two to four objects.
unsigned index_shift_for(std::uint32_t objects) {
  return unsigned(std::countr_zero(kPageWords / std::bit_floor(std::max(1U, objects / 2))));
}

}  // namespace

Forwarding::Forwarding(Page& page, const Marks& marks, Age new_age)
    : page_(page),
      start_(page.start),
      live_bytes_(page.live_bytes.load(std::memory_order_relaxed)),
      count_(page.live_objects.load(std::memory_order_relaxed)),
      new_age_(new_age),
      index_shift_(index_shift_for(count_)),
      entries_(std::make_unique<Entry[]>(count_)),
      index_((kPageWords >> index_shift_) + 1) {
  std::uint32_t listed = 0;
  marks.for_each_marked(page, [&](Address object) {
    support::check(listed < count_, "a page has more marks than scanned objects");
    const std::uint64_t word = (std::uintptr_t(object) - start_) / 8;
    entries_[listed++].store(word << kAddressBits, std::memory_order_relaxed);
    ++index_[(word >> index_shift_) + 1];
  });
  std::partial_sum(index_.begin(), index_.end(), index_.begin());
}

bool Forwarding::try_to_hold() {
  // Relaxed: a caller that fails goes back to the entry, which has its own ordering.
  if (is_closed_.load(std::memory_order_relaxed)) return false;
  int holders = holders_.load(std::memory_order_relaxed);
  while (holders > 0 && !holders_.compare_exchange_weak(holders, holders + 1, std::memory_order_relaxed)) {
  }
  return holders > 0;
}

void Forwarding::release() {
  // Release orders our reads of the page before its reuse; pairs with the acquire in wait_for_holders().
  if (holders_.fetch_sub(1, std::memory_order_release) == 1) holders_.notify_one();
}

void Forwarding::wait_for_holders() {
  is_closed_.store(true, std::memory_order_relaxed);
  holders_.fetch_sub(1, std::memory_order_relaxed);
  while (const int holders = holders_.load(std::memory_order_acquire))
    holders_.wait(holders, std::memory_order_relaxed);
}

void Forwarding::fail_to_find(Address object) {
  support::fatal("{:#x} lay in a relocated page, but was not marked: a reference escaped the barriers or the roots",
                 std::uintptr_t(object));
}

}  // namespace gc::concurrent
