/// Where mutators wait when the heap is full.
///
/// A request is first given a young cycle and then a cycle of last resort, and fails only when one of those, begun
/// after it, has ended without making room. Requests are served in order, and nobody overtakes them, so a stream of
/// small allocations cannot cause a false OutOfMemoryError for a large one.
/// Threads: any.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "gc/collectors/concurrent/memory/page_allocator.h"
#include "gc/parts/delays.h"

namespace gc::concurrent {

class StallQueue {
public:
  struct Status {
    int awaiting_young = 0;
    int awaiting_old = 0;
    support::Seconds time{};  ///< since the start, with at least one thread waiting
  };

  /// `on_stall` is called, with no lock held, whenever a mutator starts to wait.
  StallQueue(Binding& binding, Delays& delays, PageAllocator& allocator, std::function<void()> on_stall)
      : binding_(binding), delays_(delays), allocator_(allocator), on_stall_(std::move(on_stall)) {}

  /// Whether a new claim would overtake a waiting one.
  bool is_blocking() const;

  /// Safepoints. All who wait for a small page are woken together, since they will share it. False and null mean
  /// that the heap is exhausted.
  bool wait_for_small_page(Mutator& mutator);
  Page* wait_for_large_page(Mutator& mutator, std::size_t size);

  // The collector reports its progress through these.
  void memory_freed();
  void young_cycle_started();
  void last_resort_started();
  void last_resort_ended();

  Status status() const;

private:
  enum class Stage : std::uint8_t { needs_young, needs_last_resort, in_last_resort, served, failed };
  struct Request {
    std::size_t size;
    bool is_large;
    Stage stage = Stage::needs_young;
    Page* page = nullptr;
  };

  void wait(Mutator& mutator, Request& request);
  bool can_ever_fit(const Request& request) const { return request.size <= allocator_.max_size(); }
  bool try_to_serve(Request& request);
  void serve_in_order();

  Binding& binding_;
  Delays& delays_;
  PageAllocator& allocator_;
  std::function<void()> on_stall_;

  mutable std::mutex mutex_;
  std::condition_variable answered_;
  std::list<Request*> waiting_;
  support::Seconds stalled_since_{};
  support::Seconds earlier_time_{};
};

}  // namespace gc::concurrent
