/// Stands between the mutators and a collector's allocate(): takes turns for them, holds them to the heap's target, and
/// keeps those who find no room waiting until a collection has made some.
///
/// Requests are served in order, by the collector's thread, and nobody overtakes them. No collection starts until each
/// served thread has run again and taken its memory. So one that fails has had the whole heap's room offered to it.
/// Threads: mutators allocate, and any may read the usage. The rest is for the collector's thread.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>

#include "gc/parts/delays.h"
#include "gc/parts/spaces/arena.h"
#include "gc/parts/usage.h"
#include "gc/stw/declaration.h"
#include "gc/stw/verifier/collection_verifier.h"

namespace gc {

class Allocator {
public:
  /// What the oldest waiting thread needs.
  struct Demand {
    std::size_t size;
    bool is_stress;
    /// The most that has been done since it asked.
    std::optional<Extent> tried;
  };

  Allocator(const Settings& settings, Declaration declaration, Arena& arena, LiveDirector& director, Delays& delays,
            CollectionVerifier* verifier, std::function<Span(std::size_t, std::size_t)> allocate,
            std::function<std::size_t()> used, std::function<std::optional<std::size_t>()> old_used)
      : settings_(settings),
        declaration_(declaration),
        arena_(arena),
        director_(director),
        delays_(delays),
        verifier_(verifier),
        allocate_(std::move(allocate)),
        read_used_(std::move(used)),
        read_old_used_(std::move(old_used)) {}

  /// As Collector::allocate_slow.
  Address allocate(Mutator& mutator, std::size_t size);
  HeapUsage usage() const;
  /// What the last collection left.
  std::size_t surviving() const;
  support::Bytes uncommit(support::Bytes surplus) { return support::Bytes{arena_.uncommit(surplus.count())}; }
  void follow_target();
  /// For the collector's own functions, which nothing else runs beside.
  std::size_t target() const { return target_; }

  /// Waits until a collection may start, and either a thread waits or `is_wanted`. False after stop().
  bool wait_for_work(support::FunctionRef<bool()> is_wanted);
  /// Has that ask `is_wanted` again.
  void wake();
  void stop();
  std::optional<Demand> demand() const;

  /// In the pause, after the collector has done its work.
  void collected(Extent extent);
  /// Gives the waiting threads their memory. If `is_hopeless`, those who have been through a last resort and still do
  /// not fit are given none. Under -XX:+StressGC the program then runs for as long as the collection `took`.
  void serve(bool is_hopeless, support::Seconds took);

private:
  struct Request {
    std::size_t least;
    std::size_t wanted;
    bool is_stress;
    std::optional<Extent> tried;
    std::optional<Span> answer;
  };

  Span take(Mutator& mutator, std::size_t least, std::size_t wanted);
  Span wait_for(Mutator& mutator, Request& request);
  /// These are called with the lock.
  Span ask_collector(std::size_t least, std::size_t wanted);
  void read_usage();
  bool is_stress_due() const;

  const Settings& settings_;
  const Declaration declaration_;
  Arena& arena_;
  LiveDirector& director_;
  Delays& delays_;
  CollectionVerifier* const verifier_;
  const std::function<Span(std::size_t, std::size_t)> allocate_;
  const std::function<std::size_t()> read_used_;
  const std::function<std::optional<std::size_t>()> read_old_used_;

  mutable std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable answered_;
  std::list<Request*> waiting_;
  int answers_not_taken_ = 0;
  bool is_stopped_ = false;

  std::size_t used_ = 0;
  std::size_t old_used_ = 0;
  std::size_t surviving_ = 0;
  std::size_t peak_used_ = 0;
  std::size_t unreported_ = 0;
  std::size_t target_ = 0;
  /// The program may allocate up to here whatever the target, or it might never get on.
  std::size_t least_limit_ = 0;

  int spans_since_collection_ = 0;
  support::Seconds rested_at_{};
};

}  // namespace gc
