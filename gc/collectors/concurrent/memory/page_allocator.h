/// Hands out pages within the heap's limit, and keeps the memory of freed ones for reuse.
///
/// Invariant: used <= committed <= the maximum, and no more than `committed` is resident. Committed grows only when
/// used outgrows it or nearly does, so the process's peak memory is little more than the heap's peak use.
/// Threads: any.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "gc/collectors/concurrent/memory/page_table.h"
#include "gc/parts/settings.h"

namespace gc::concurrent {

class PageAllocator {
public:
  struct Usage {
    std::size_t used = 0;
    std::size_t committed = 0;
    std::size_t peak_used = 0;
  };

  /// `on_stripped` hears of each free granule that loses its memory, under the allocator's lock.
  PageAllocator(PageTable& pages, const Settings& settings, std::function<void(const Page&)> on_stripped);

  /// Null if there is no room. A claimed page holds stale bytes, and is not in the heap until it has a label.
  Page* claim_small();
  Page* claim_large(std::size_t size);
  static void zero_large(Page& page);

  /// Takes a page out of the heap and keeps its memory.
  void free(Page& page);

  bool has_room_for(std::size_t size) const;
  std::size_t max_size() const { return max_size_; }

  /// Returns up to `size` of unused memory to the system, and says how much. Others may claim pages meanwhile.
  std::size_t uncommit(std::size_t size);

  /// For a thread of its own: gives the next few small pages their memory before anyone needs them. A first touch of a
  /// huge page can take milliseconds, and a growing heap would otherwise make the program wait for each.
  void prefault_until_stopped();
  void stop_prefaulting();

  Usage usage() const;

private:
  /// Granules are claimed lowest first and stripped of memory highest first, so that reuse finds memory in place.
  struct Zone {
    Page* claim(std::size_t count);
    void free(std::span<Page> run);
    Page* highest_cached();
    /// Of the next `count` granules to be claimed, the last that has no memory.
    Page* last_bare(std::size_t count) const;

    std::span<Page> granules;
    std::vector<bool> is_claimed;  ///< all beyond its end are free
    std::size_t lowest_free = 0;   ///< none below it is free
    std::size_t cached_end = 0;    ///< no free granule from here up has memory
  };

  Page* claim(Zone& zone, std::size_t size);
  std::size_t prefault_window() const;
  /// False if there was none to spare.
  bool uncommit_page();
  void set_resident(Page& granule, std::size_t size);
  void shed_cached_memory(Zone& zone);

  PageTable& pages_;
  const std::size_t min_size_;
  const std::size_t max_size_;
  const bool pretouch_;
  std::function<void(const Page&)> on_stripped_;

  mutable std::mutex mutex_;
  Zone small_;
  Zone large_;
  Usage usage_;
  std::size_t resident_ = 0;

  std::condition_variable prefault_wanted_;
  bool is_growing_ = false;
  bool is_stopped_ = false;
};

}  // namespace gc::concurrent
