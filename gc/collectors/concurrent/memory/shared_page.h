#pragma once

#include <atomic>
#include <mutex>

#include "gc/collectors/concurrent/memory/page.h"

namespace gc::concurrent {

/// The page that all threads are filling with objects of one age, so that only one is partly filled.
class SharedPage {
public:
  /// As Page::take. If the page is too full, one thread at a time calls `open` for a new one, or for null.
  template <class Open>
  Span take(std::size_t least, std::size_t most, Open&& open) {
    if (const Span run = take_from_current(least, most)) return run;
    const std::lock_guard lock(refill_mutex_);
    if (const Span run = take_from_current(least, most)) return run;
    Page* page = open();
    if (!page) return {};
    const Span run = page->take(least, most);
    page_.store(page, std::memory_order_release);
    return run;
  }

  /// Goes on with a partly filled page, if that has more room than the current one.
  void offer(Page& page) {
    const std::lock_guard lock(refill_mutex_);
    const Page* current = page_.load(std::memory_order_relaxed);
    if (!current || page.room() > current->room()) page_.store(&page, std::memory_order_release);
  }

  /// In a pause, which orders it.
  void retire() { page_.store(nullptr, std::memory_order_relaxed); }

private:
  Span take_from_current(std::size_t least, std::size_t most) {
    // Acquire pairs with the release in take() or offer(), which publishes the page's record.
    Page* page = page_.load(std::memory_order_acquire);
    return page ? page->take(least, most) : Span{};
  }

  std::mutex refill_mutex_;
  std::atomic<Page*> page_ = nullptr;
};

}  // namespace gc::concurrent
