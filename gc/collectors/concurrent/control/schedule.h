/// What to collect next: the director's decisions, System.gc(), stalls and -XX:+StressGC, merged under one lock.
///
/// Stalls and System.gc() do not pass through the policy, so no policy can cause a hang or a false OutOfMemoryError.
/// Threads: any, but the calls that name it are the coordinator's.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "gc/collectors/concurrent/memory/pacer.h"
#include "gc/collectors/concurrent/memory/stall_queue.h"
#include "gc/parts/full_requests.h"
#include "gc/parts/live_director.h"

namespace gc::concurrent {

/// One collection to carry out.
struct Order {
  director::Collection kind = director::Collection::minor;
  std::string cause;
  director::Workers workers;
  /// Empty the young generation first, so that the old cycle judges everything.
  bool promote_all = false;
  bool clear_soft_references = false;
  /// The last try before OutOfMemoryError: ignores every limit on what is worth moving.
  bool is_last_resort = false;
  /// As under StressGC, so that a test can be sure that its objects move.
  bool move_all = false;

  bool is_major() const { return kind == director::Collection::major; }
};

class Schedule final : public LiveDirector::Client {
public:
  Schedule(const Settings& settings, PageTable& pages, PageAllocator& allocator, StallQueue& stalls, Pacer& pacer,
           FullRequests& full_requests, LiveDirector& director)
      : settings_(settings),
        pages_(pages),
        allocator_(allocator),
        stalls_(stalls),
        pacer_(pacer),
        full_requests_(full_requests),
        director_(director) {}

  /// No more orders are given.
  void stop();
  /// Has the coordinator look for a full request.
  void wake();
  void thread_stalled();

  /// The coordinator waits here between collections. Empty after stop().
  std::optional<Order> wait_for_order();
  /// The coordinator asks these during an old cycle. The first is a hint that costs one relaxed load.
  bool is_minor_due() const { return is_minor_due_.load(std::memory_order_relaxed); }
  std::optional<Order> take_minor();

  // The coordinator's reports.
  void young_cycle_started();
  void young_work_done(const director::WorkTimes& so_far);
  /// Under StressGC, has a minor interrupt the old work that follows.
  void old_work_begins();
  void collection_ended(const Order& order);

  void describe(director::Reading& reading) override;
  void start_collection(const director::Decision& decision) override;
  void set_pace(std::optional<support::Bytes> per_second) override { pacer_.set_pace(per_second); }
  support::Bytes uncommit(support::Bytes surplus) override;

private:
  std::optional<Order> next_major();
  std::optional<Order> next_minor();
  Order forced(director::Collection kind, std::string_view cause) const;
  Order begin(Order order);
  void request_minor(Order order);

  const Settings& settings_;
  PageTable& pages_;
  PageAllocator& allocator_;
  StallQueue& stalls_;
  Pacer& pacer_;
  FullRequests& full_requests_;
  LiveDirector& director_;

  std::mutex mutex_;
  std::condition_variable coordinator_wanted_;
  bool is_stopped_ = false;
  std::optional<Order> requested_minor_;
  std::optional<Order> requested_major_;
  std::atomic<bool> is_minor_due_ = false;
  bool is_minor_running_ = false;
  bool is_major_running_ = false;
  director::WorkTimes young_work_;

  /// StressGC rests for as long as mutators were stopped, so that they keep at least half of their time.
  support::Seconds pause_time_rested_{};
  bool was_last_major_ = true;
};

}  // namespace gc::concurrent
