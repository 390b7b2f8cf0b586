/// Marked objects that wait to be scanned together with the others of their page.
///
/// Following pointers wherever they lead misses the cache and the TLB ever more often as the heap grows. So a tracer
/// with plenty to do postpones what lies in other pages, and later takes each page's objects in address order. Go's
/// Green Tea collector works on the same idea.
///
/// Invariant: if a page has a postponed object, some tracer has the duty to take it, or is just getting that duty.
/// Threads: any tracer. Adding sets the bit and then reads the page's flag; taking clears the flag and then reads the
/// bits. All four are sequentially consistent, so one side sees the other.
#pragma once

#include "gc/collectors/concurrent/memory/page_table.h"
#include "gc/parts/side_bitmap.h"

namespace gc::concurrent {

class PostponedObjects {
public:
  explicit PostponedObjects(PageTable& pages) : pages_(pages), bitmap_(pages.start(), pages.size()) {}

  /// Returns whether the caller now has the duty to take the objects of this one's page.
  bool add(Address object) {
    bitmap_.set_in_order(std::uintptr_t(object));
    std::atomic<bool>& flag = pages_.page_of(object).has_postponed;
    return !flag.load() && !flag.exchange(true);
  }

  template <class Visit>
  void take(Page& page, Visit&& visit) {
    page.has_postponed.store(false);
    bitmap_.take_in_order(page.start, page.is_large ? 1 : kPageSize, visit);
  }

  void prefetch(Address object) const { bitmap_.prefetch(std::uintptr_t(object)); }
  void release(const Page& granule) { bitmap_.release(pages_.start_of(granule), kPageSize); }
  void release_all() { bitmap_.release(pages_.start(), pages_.size()); }

private:
  PageTable& pages_;
  SideBitmap bitmap_;
};

}  // namespace gc::concurrent
