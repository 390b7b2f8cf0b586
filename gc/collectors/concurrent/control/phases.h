/// The phases of one cycle: runs them on its workers, times them, and reports them to the log and the director.
///
/// Threads: the coordinator.
#pragma once

#include <functional>
#include <string>

#include "gc/collectors/concurrent/control/schedule.h"
#include "gc/parts/collection_log.h"
#include "gc/parts/worker_pool.h"

namespace gc::concurrent {

class Phases {
public:
  using Work = support::FunctionRef<void()>;

  /// The same for every cycle.
  struct Setting {
    const Settings& settings;
    CollectionLog& log;
    LiveDirector& director;
    Schedule& schedule;
    WorkerPool& workers;
    const PageTable& pages;
    const PageAllocator& allocator;
  };

  /// `title` opens and closes the cycle in the log.
  Phases(const Setting& setting, Generation generation, const Order& order, CollectionLog::Subject collection,
         std::string title);

  void begin();
  /// Tells the director what marking found, and returns its advice.
  director::Decision report_marks(const std::vector<Page*>& judged);
  void end();

  void concurrent(std::string_view name, Work work);
  /// `operation` is HotSpot's name for the safepoint. `check` follows the work, untimed, under -XX:+VerifyHeap.
  void pause(std::string_view name, std::string_view operation, Work work, Work check);
  /// Runs `task` on each of this cycle's workers.
  void in_parallel(Work task);
  /// Runs work that counts as another cycle's.
  void uncounted(Work work);
  /// The wall time of this cycle's own work so far.
  support::Seconds own_time() const;

  /// An old cycle works in slices, and gives its workers to any minor collection that falls due between two.
  void yield_to(std::function<void(const Order&)> collect_minor) { collect_minor_ = std::move(collect_minor); }
  bool should_yield() const;
  void yield_if_due();

  const Generation generation;
  const Order& order;
  /// `GC(3) y:`
  const std::string log_prefix;
  director::CycleResult result;

private:
  director::WorkTimes work_so_far() const;

  const Setting& setting_;
  const CollectionLog::Subject subject_;
  const std::string title_;
  const int worker_count_;
  std::size_t heap_used_at_start_ = 0;
  support::Seconds started_{};
  support::Seconds uncounted_time_{};
  support::Seconds task_time_{};

  std::function<void(const Order&)> collect_minor_;
  /// The slice that is running may not yield before this moment.
  support::Seconds slice_end_{};
};

}  // namespace gc::concurrent
