/// Where the live objects of one page go.
///
/// The entries are listed in address order before any object moves, so a worker walks them without a lookup, and
/// others find one through a small index. That costs at most ten bytes an object.
///
/// Invariant: an entry changes once, to a complete copy, so all threads agree on the object's identity. The table
/// lives until its generation's next marking has healed every live slot.
/// Threads: mutators and workers race to install copies; losers drop theirs.
#pragma once

#include <memory>
#include <span>

#include "gc/collectors/concurrent/marking/marks.h"

namespace gc::concurrent {

class Forwarding {
public:
  /// [ the object's word in its page : 18 ][ its new address in words, or zero : 46 ]
  using Entry = std::atomic<std::uint64_t>;

  Forwarding(Page& page, const Marks& marks, Age new_age);

  Page& page() const { return page_; }
  Age new_age() const { return new_age_; }
  std::size_t live_bytes() const { return live_bytes_; }
  std::span<Entry> entries() const { return {entries_.get(), count_}; }

  /// `object` was marked.
  Entry& entry_for(Address object) const {
    const std::uint64_t word = (std::uintptr_t(object) - start_) / 8;
    std::uint32_t low = index_[word >> index_shift_];
    for (std::uint32_t size = index_[(word >> index_shift_) + 1] - low; size > 1; size -= size / 2) {
      if (word_of(entries_[low + size / 2]) <= word) low += size / 2;
    }
    if (low == count_ || word_of(entries_[low]) != word) [[unlikely]]
      fail_to_find(object);
    return entries_[low];
  }

  void prefetch(Address object) const {
    __builtin_prefetch(entries_.get() + index_[(std::uintptr_t(object) - start_) / 8 >> index_shift_]);
  }

  Address original(const Entry& entry) const { return Address{start_ + word_of(entry) * 8}; }

  /// Null until the object has moved. Acquire pairs with the release in install().
  static Address copy(const Entry& entry) { return address_of(entry.load(std::memory_order_acquire)); }

  /// Returns the winning copy, which may be another thread's.
  [[nodiscard]] static Address install(Entry& entry, Address copy) {
    std::uint64_t seen = word_of(entry) << kAddressBits;
    const bool won = entry.compare_exchange_strong(seen, seen | std::uintptr_t(copy) / 8, std::memory_order_acq_rel,
                                                   std::memory_order_acquire);
    return won ? copy : address_of(seen);
  }

  /// A mutator holds the page while it reads an original. It cannot once the worker has let go.
  bool try_to_hold();
  void release();
  /// By the page's worker, once. Returns when nobody else will read an original, so the page may be overwritten.
  void wait_for_holders();

private:
  static constexpr unsigned kAddressBits = 46;

  /// Relaxed: this part of an entry never changes.
  static std::uint64_t word_of(const Entry& entry) { return entry.load(std::memory_order_relaxed) >> kAddressBits; }
  static Address address_of(std::uint64_t entry) { return Address{(entry & ((1ULL << kAddressBits) - 1)) * 8}; }
  [[noreturn]] static void fail_to_find(Address object);

  Page& page_;
  const std::uintptr_t start_;
  const std::size_t live_bytes_;
  const std::uint32_t count_;
  const Age new_age_;
  const unsigned index_shift_;
  std::unique_ptr<Entry[]> entries_;
  /// For each equal part of the page, the first entry at or above it.
  std::vector<std::uint32_t> index_;
  /// The worker is the first.
  std::atomic<int> holders_ = 1;
  /// Stalled mutators try again and again, and their holds could overlap for ever.
  std::atomic<bool> is_closed_ = false;
};

}  // namespace gc::concurrent
