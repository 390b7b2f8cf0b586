/// Runs the director beside a real heap: gives it a thread, takes its readings, and passes its decisions on.
///
/// Invariant: a policy runs under one lock that no program thread ever takes. Those leave their news in an inbox, so
/// however slow a script is, it can delay a collection but never an allocation.
/// Locks nest in this order: the policy's, then whatever the client takes, then the inbox's.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <variant>

#include "gc/director/director.h"
#include "gc/parts/settings.h"
#include "gc/parts/threads.h"
#include "support/function_ref.h"

namespace gc {

class LiveDirector {
public:
  /// The collector's side. Called on the director's thread, or on one that reports a cycle.
  class Client {
  public:
    /// Fills in the heap's sizes, what is busy, and the stalls.
    virtual void describe(director::Reading& reading) = 0;
    /// Requests the collection in `decision.collect`, so that the next reading shows it busy.
    virtual void start_collection(const director::Decision& decision) = 0;
    /// After every decision.
    virtual void set_pace(std::optional<support::Bytes> /*per_second*/) {}
    /// Returns up to that much unused memory to the system, and says how much it was.
    virtual support::Bytes uncommit(support::Bytes surplus) = 0;

  protected:
    ~Client() = default;
  };

  /// A script that fails ends the process, here or later.
  LiveDirector(const Settings& settings, CollectorThreads& threads);

  void start(Client& client);
  /// Ends the director's thread and closes the trace.
  void stop();

  // For any thread. None of these waits for a policy.

  /// True if the allocation rate has a new sample, on which a policy may want to decide.
  bool allocated(support::Bytes bytes);
  void allocated_large_object(support::Bytes size);
  void wake(director::Event event);
  void set_soft_max(support::Bytes size);
  support::Bytes soft_max() const;
  /// As of the last decision.
  support::Bytes target() const;
  /// Adds to the time with all threads stopped.
  void paused(support::Seconds time);
  support::Seconds pause_time() const;
  /// These only reach the trace.
  using Observation = std::variant<director::Phase, director::PageCensus, director::Delay>;
  void observe(Observation observation);
  bool is_observed() const { return is_observed_; }

  // For the thread that runs collections, outside any pause.

  /// Does not wait for the next tick: for a collector that needs a target before its first allocation.
  void decide_now();
  /// `prepare` runs first, while no decision is being made.
  void cycle_started(const director::CycleStart& start, support::FunctionRef<void()> prepare);
  director::Decision mark_ended(director::Generation generation, const director::MarkResult& result);
  void cycle_ended(director::Generation generation, const director::CycleResult& result);

private:
  struct Allocation {
    support::Seconds time;
    support::Bytes bytes;
  };

  void run();
  void give_back(support::Bytes surplus);
  /// These three are called with the policy's lock.
  director::Decision consult(support::FunctionRef<director::Decision(director::Reading)> ask);
  director::Reading read();
  void empty_inbox();

  const Settings& settings_;
  CollectorThreads& threads_;
  Client* client_ = nullptr;

  // The director thread's own.
  support::MachineMonitor monitor_ = director::monitor_from_flags();
  support::Bytes untrimmed_;

  std::mutex policy_mutex_;
  director::Director director_;
  support::MachineState machine_{.cpu_source = monitor_.cpu_source()};
  const bool is_observed_;

  mutable std::mutex inbox_mutex_;
  std::condition_variable wanted_;
  bool is_wanted_ = false;
  bool is_stopped_ = false;
  std::set<director::Event> events_;
  std::vector<Allocation> allocations_;
  std::vector<Observation> observations_;
  support::Bytes unreported_;  ///< the sum of the allocations
  support::Bytes until_sample_;
  support::Bytes largest_request_;  ///< since the last large_allocation event
  support::Bytes uncommit_due_;
  support::Bytes soft_max_;
  support::Bytes target_;
  support::Seconds pause_time_{};
};

}  // namespace gc
