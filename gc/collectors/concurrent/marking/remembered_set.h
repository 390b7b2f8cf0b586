/// The slots of old objects that the next young mark must visit.
///
/// Invariant: an old slot is in the current set if it points at a young object, needs a young forwarding table, or
/// has a logged store.
/// There are two bitmaps, swapped when a young mark starts. With one, the marker could erase the bit of a store that
/// has not landed yet.
/// Threads: any may remember.
#pragma once

#include "gc/collectors/concurrent/memory/page_table.h"
#include "gc/parts/side_bitmap.h"

namespace gc::concurrent {

class RememberedSet {
public:
  explicit RememberedSet(PageTable& pages)
      : pages_(pages), bitmaps_{SideBitmap{pages.start(), pages.size()}, SideBitmap{pages.start(), pages.size()}} {}

  void remember(const Slot& slot) {
    if (!bitmaps_[current_].set(address_of(slot))) return;
    // Relaxed: a pause comes before the reader. Testing first keeps the record's cache line shared.
    std::atomic<bool>& flag = pages_.granule_at(address_of(slot)).has_remembered[current_];
    if (!flag.load(std::memory_order_relaxed)) flag.store(true, std::memory_order_relaxed);
  }

  /// `slot` may also be a root.
  void remember_if_old(const Slot& slot) {
    if (pages_.contains(address_of(slot)) && pages_.granule_at(address_of(slot)).is_old()) remember(slot);
  }

  bool contains(const Slot& slot) const { return bitmaps_[current_].test(address_of(slot)); }
  bool awaits_draining(const Slot& slot) const { return bitmaps_[current_ ^ 1].test(address_of(slot)); }

  /// In a pause.
  void swap() { current_ ^= 1; }

  /// The granules that had slots in the set when it was swapped. Each must be drained before the next swap.
  std::vector<Page*> granules_to_drain() const {
    std::vector<Page*> granules;
    pages_.for_each_granule([&](Page& granule) {
      if (granule.has_remembered[current_ ^ 1].load(std::memory_order_relaxed)) granules.push_back(&granule);
    });
    return granules;
  }

  template <class Visit>
  void drain(Page& granule, Visit&& visit) {
    granule.has_remembered[current_ ^ 1].store(false, std::memory_order_relaxed);
    bitmaps_[current_ ^ 1].take(pages_.start_of(granule), kPageSize,
                                [&](std::uintptr_t slot) { visit(*reinterpret_cast<Slot*>(slot)); });
  }

  /// Before a page is freed, which is never during a young mark.
  void forget(Page& page) {
    for (Page& granule : PageTable::granules_of(page)) {
      if (granule.has_remembered[current_].exchange(false, std::memory_order_relaxed))
        bitmaps_[current_].clear(pages_.start_of(granule), kPageSize);
    }
  }

  void release(const Page& granule) {
    for (SideBitmap& bitmap : bitmaps_) bitmap.release(pages_.start_of(granule), kPageSize);
  }

private:
  static std::uintptr_t address_of(const Slot& slot) { return reinterpret_cast<std::uintptr_t>(&slot); }

  PageTable& pages_;
  std::array<SideBitmap, 2> bitmaps_;
  std::size_t current_ = 0;
};

}  // namespace gc::concurrent
