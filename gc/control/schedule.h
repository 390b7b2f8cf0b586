/// What to collect next: the director's decisions, System.gc(), stalls and -XX:+StressGC, merged under one lock.
///
/// Stalls and System.gc() do not pass through the policy, so no policy can cause a hang or a false OutOfMemoryError.
/// Threads: any, but the calls that name it are the coordinator's.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>

#include "gc/control/statistics.h"
#include "gc/control/workers.h"
#include "gc/director/director.h"
#include "gc/memory/stall_queue.h"

namespace gc {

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

class Schedule {
public:
  Schedule(const Settings& settings, PageTable& pages, PageAllocator& allocator, StallQueue& stalls, Workers& workers);

  /// The director thread's body. Returns after stop().
  void run_director();
  /// No more orders are given.
  void stop();

  void page_taken(const Page& page);
  void thread_stalled();
  void hint_idle();
  void set_soft_max_heap(support::Bytes size);
  /// Returns when a major collection that began after the call has ended.
  void collect_and_wait();
  /// The same kind of collection, for the sake of class unloading, and with no wait.
  void request_full_collection();
  /// Returns when those that have been asked for so far have ended.
  void wait_for_full_collections();

  /// The coordinator waits here between collections. Empty after stop().
  std::optional<Order> wait_for_order();
  /// The coordinator asks these during an old cycle. The first is a hint that costs one relaxed load.
  bool is_minor_due() const { return is_minor_due_.load(std::memory_order_relaxed); }
  std::optional<Order> take_minor();

  // The coordinator's reports.
  void cycle_started(Generation generation, const Order& order);
  void young_work_done(const director::WorkTimes& so_far);
  void phase_ended(Generation generation, std::string_view name, support::Seconds duration);
  void pages_counted(Generation generation, std::vector<director::PageCensus::Group> groups);
  director::Decision mark_ended(Generation generation, const director::MarkResult& result);
  void cycle_ended(Generation generation, const director::CycleResult& result);
  /// `pause` is the work done with all threads stopped, `total` how long the first of them was kept waiting.
  void paused(support::Seconds pause, support::Seconds total);
  void collection_ended(const Order& order);

  HeapStatistics statistics() const;

private:
  std::optional<Order> next_major();
  std::optional<Order> next_minor();
  Order forced(director::Collection kind, std::string_view cause) const;
  Order begin(Order order);
  void request_minor(Order order);
  void give_back(support::Bytes surplus);
  void wait_for_full_collections(std::unique_lock<std::mutex>& lock);
  void wake_director(director::Event event);
  /// Gets a decision from the director and carries it out. A script that fails ends the process.
  director::Decision consult(support::FunctionRef<director::Decision(director::Reading)> ask);
  void carry_out(const director::Decision& decision);
  director::Reading read();

  const Settings& settings_;
  PageTable& pages_;
  PageAllocator& allocator_;
  StallQueue& stalls_;
  Workers& workers_;

  // The director thread's own.
  support::MachineMonitor monitor_ = director::monitor_from_flags();
  support::Bytes untrimmed_;

  mutable std::mutex mutex_;
  std::condition_variable director_wanted_;
  std::condition_variable coordinator_wanted_;
  std::condition_variable full_gc_ended_;
  director::Director director_;
  std::set<director::Event> pending_events_;
  bool is_director_wanted_ = false;
  support::Bytes largest_request_;  ///< since the last large_allocation event
  support::Bytes uncommit_due_;
  support::Bytes soft_max_heap_;
  support::MachineState machine_;
  bool is_stopped_ = false;

  std::optional<Order> requested_minor_;
  std::optional<Order> requested_major_;
  std::atomic<bool> is_minor_due_ = false;
  bool is_minor_running_ = false;
  bool is_major_running_ = false;
  director::WorkTimes young_work_;

  /// Requests for a full collection: all so far, those that the running major will answer, and those answered.
  std::uint64_t full_asked_ = 0;
  std::uint64_t full_begun_ = 0;
  std::uint64_t full_ended_ = 0;
  bool is_explicit_requested_ = false;

  /// StressGC rests for as long as mutators were stopped, so that they keep at least half of their time.
  support::Seconds rest_owed_{};
  bool was_last_major_ = true;

  HeapStatistics totals_;
  std::optional<pthread_t> coordinator_;  ///< while it is sure to live
  support::Seconds director_cpu_{};
  support::Seconds collector_cpu_{};
};

}  // namespace gc
