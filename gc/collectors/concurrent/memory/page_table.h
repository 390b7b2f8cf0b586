/// The heap's address space, and the record of each granule in it.
///
///   [ small pages: the maximum heap size ][ large pages: 16 times that ]
///
/// The smallest large page uses an eighth of its granule; the other factor of two absorbs fragmentation. Where the
/// system grants less, the large zone is smaller, down to the maximum heap size.
#pragma once

#include <span>
#include <vector>

#include "gc/collectors/concurrent/memory/page.h"
#include "gc/object/address.h"
#include "gc/parts/mapping.h"
#include "support/reservation.h"

namespace gc::concurrent {

class PageTable {
public:
  explicit PageTable(std::size_t max_heap_size);

  std::uintptr_t start() const { return reinterpret_cast<std::uintptr_t>(heap_.start()); }
  std::size_t size() const { return granule_count_ << kPageShift; }
  bool contains(std::uintptr_t address) const { return address - start() < size(); }

  Page& granule_at(std::uintptr_t address) const { return records_.as<Page>()[(address - start()) >> kPageShift]; }
  Page& page_of(Address object) const { return granule_at(std::uintptr_t(object)); }
  static std::span<Page> granules_of(Page& page) { return {&page, (page.size + kPageSize - 1) >> kPageShift}; }
  std::uintptr_t start_of(const Page& granule) const {
    return start() + (std::size_t(&granule - records_.as<Page>()) << kPageShift);
  }

  std::span<Page> small_zone() const { return {records_.as<Page>(), small_count_}; }
  std::span<Page> large_zone() const { return {records_.as<Page>() + small_count_, granule_count_ - small_count_}; }

  /// Makes a zone's memory usable up to the end of this granule, or says that the system refuses. One thread at a time.
  [[nodiscard]] bool open_through(const Page& granule);

  /// The number of young marks that have started. Changes only in a pause.
  std::uint32_t clock() const { return clock_; }
  void advance_clock() { ++clock_; }

  /// Makes a claimed page part of the heap, or changes its age. The caller is a running mutator or the collector.
  void relabel(Page& page, Age age);
  /// Takes a page out of the heap.
  void erase_label(Page& page);

  /// The bytes in a generation's pages.
  std::size_t used_by(Generation generation) const { return used_[generation].load(std::memory_order_relaxed); }

  /// Visits every granule that has ever been part of the heap. Pages that mutators open meanwhile may be missed.
  template <class Visit>
  void for_each_granule(Visit&& visit) const {
    for (Page& granule : small_zone().first(small_extent_.load(std::memory_order_relaxed))) visit(granule);
    for (Page& granule : large_zone().first(large_extent_.load(std::memory_order_relaxed))) visit(granule);
  }

  /// The pages that joined a generation before the clock read `time`.
  std::vector<Page*> pages_born_before(Generation generation, std::uint32_t time) const;

private:
  void set_label(Page& page, Label label);

  std::size_t small_count_;
  std::size_t granule_count_;
  support::Reservation heap_;
  support::Bytes small_opened_;
  support::Bytes large_opened_;
  Mapping records_;
  std::uint32_t clock_ = 0;

  // Relaxed: a pause lies between the opening of a page and any cycle that must find it.
  std::atomic<std::size_t> small_extent_ = 0;
  std::atomic<std::size_t> large_extent_ = 0;
  PerGeneration<std::atomic<std::size_t>> used_;
};

}  // namespace gc::concurrent
