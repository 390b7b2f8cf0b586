/// What young and old cycles share: running phases, timing them and logging them in generational ZGC's format, and
/// bringing marking to an end.
///
/// Threads: the coordinator.
#pragma once

#include <string>

#include "gc/control/schedule.h"
#include "support/function_ref.h"

namespace gc {

class Collector;

/// `46M(72%)`, as the log gives an amount of the heap.
std::string describe_size(const Settings& settings, std::size_t size);

class Cycle {
protected:
  using Work = support::FunctionRef<void()>;

  /// `id` numbers the collection that this cycle is part of. `title` opens and closes it in the log.
  Cycle(Collector& collector, Generation generation, const Order& order, std::uint64_t id, std::string title);
  ~Cycle() = default;

  void begin();
  void end();

  void concurrent_phase(std::string_view name, Work work);
  /// `operation` is HotSpot's name for the safepoint. `check` follows the work, untimed, under -XX:+VerifyHeap.
  void pause_phase(std::string_view name, std::string_view operation, Work work, Work check);
  /// Runs `task` on each of this cycle's workers.
  void in_parallel(Work task);
  /// Runs work that counts as another cycle's.
  void uncounted(Work work);
  /// The wall time of this cycle's own work so far.
  support::Seconds own_time() const;

  /// Marks from `find_roots` until nothing is left. The pause that finds it so blocks resurrection.
  void mark_to_the_end(Work find_roots);
  /// Collects what barriers have marked. A handshake, so every mutator has caught up afterwards.
  void flush_mutators();
  /// Empties the generation's mark queue.
  virtual void drain_marks() = 0;

  /// Clears the weak slots of doomed objects, unblocks resurrection, and publishes the notified references.
  void process_references();
  /// Whether another cycle should get the workers, and giving them to it.
  virtual bool should_yield() const { return false; }
  virtual void yield_if_due() {}

  /// Tells the director what marking found, and returns its advice.
  director::Decision report_marks(const std::vector<Page*>& judged);

  /// Frees the empty pages and installs forwarding tables for those worth moving, all of them if there is no `limit`.
  /// Returns the pages that stay, with their marks.
  std::vector<Page*> select(std::vector<Page*> judged, std::optional<double> limit,
                            support::FunctionRef<Age(const Page&)> new_age);
  /// Moves what select() chose.
  void evacuate();

  Collector& collector_;
  const Order& order_;
  director::CycleResult result_;
  /// `GC(3) y:`
  const std::string log_prefix_;

private:
  bool try_to_end_marking(support::Seconds budget);
  void clear_and_unblock();
  void report_phase(std::string_view name, support::Seconds duration);
  director::WorkTimes work_so_far() const;

  const Generation generation_;
  const std::string title_;
  const int worker_count_;
  std::size_t heap_used_at_start_ = 0;
  support::Seconds started_{};
  support::Seconds uncounted_time_{};
  support::Seconds task_time_{};
};

}  // namespace gc
