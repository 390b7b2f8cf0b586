/// Sums live bytes for a few pages at a time, so that most objects cost no atomic addition.
///
/// Threads: one worker each.
#pragma once

#include "gc/collectors/concurrent/memory/page_table.h"

namespace gc::concurrent {

class LiveTally {
public:
  explicit LiveTally(PageTable& pages) : pages_(pages) {}
  ~LiveTally() {
    for (Sum& sum : sums_) flush(sum);
  }
  LiveTally(const LiveTally&) = delete;

  [[gnu::always_inline]] void add(Address object, std::size_t size) {
    Page& page = pages_.page_of(object);
    Sum& sum = sums_[(std::uintptr_t(object) >> kPageShift) % sums_.size()];
    if (sum.page != &page) [[unlikely]] {
      flush(sum);
      sum.page = &page;
    }
    sum.bytes += size;
    ++sum.objects;
  }

private:
  struct Sum {
    Page* page = nullptr;
    std::size_t bytes = 0;
    std::uint32_t objects = 0;
  };

  static void flush(Sum& sum) {
    if (!sum.page) return;
    // Relaxed: the totals are read after the workers have finished.
    sum.page->live_bytes.fetch_add(sum.bytes, std::memory_order_relaxed);
    sum.page->live_objects.fetch_add(sum.objects, std::memory_order_relaxed);
    sum = {};
  }

  PageTable& pages_;
  std::array<Sum, 256> sums_{};
};

}  // namespace gc::concurrent
