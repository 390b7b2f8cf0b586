/// Runs collections and pauses, and tells the log, the journal and the trace of them. The log has generational ZGC's
/// format under every collector, so that one reader serves for all.
///
/// Threads: the one that runs collections. Any may read the totals, or close.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "gc/binding.h"
#include "gc/parts/journal.h"
#include "gc/parts/live_director.h"

namespace gc {

class CollectionLog {
public:
  using Work = support::FunctionRef<void()>;

  /// The collection that a phase belongs to.
  struct Subject {
    std::uint64_t id;
    bool is_major;
    std::string cause;
    director::Generation generation = director::Generation::young;

    /// `GC(3) y:`
    std::string prefix() const;
  };

  /// What a cycle left. `before` and `after` are of the whole heap.
  struct Sizes {
    support::Bytes before, after, of_generation, committed;
  };

  struct Totals {
    std::uint64_t minor_collections = 0;
    std::uint64_t major_collections = 0;
    support::Seconds longest_pause{};
  };

  CollectionLog(Binding& binding, const Settings& settings, Journal& journal, LiveDirector& director)
      : binding_(binding), settings_(settings), journal_(journal), director_(director) {}

  /// A minor collection may run inside a major one.
  void collection(bool is_major, const std::string& cause, support::FunctionRef<void(const Subject&)> work);

  /// A collection has a cycle for each generation that it judges. `title` opens and closes it in the log.
  void cycle_started(const Subject& subject, std::string_view title) const;
  void cycle_marked(const Subject& subject, const director::MarkResult& marked) const;
  void cycle_ended(const Subject& subject, std::string_view title, const director::CycleResult& result, Sizes sizes,
                   support::Seconds took) const;

  /// `name` is a literal, and `operation` HotSpot's kind of name for the safepoint. The checks of -XX:+VerifyHeap come
  /// before and after the work, and are no part of the logged pause.
  void pause(const Subject& subject, std::string_view name, std::string_view operation, Work work, Work check_before,
             Work check_after);
  /// Runs a concurrent phase. `work` says how long it took, since it may yield to others meanwhile.
  void phase(const Subject& subject, std::string_view name, support::FunctionRef<support::Seconds()> work);

  Totals totals() const;
  /// Logs the running collections as aborted, and none after this, so that the log agrees with the totals.
  void close();

private:
  std::string describe(support::Bytes bytes) const { return settings_.describe(bytes.count()); }
  void report_phase(const Subject& subject, std::string_view name, support::Seconds duration);

  Binding& binding_;
  const Settings& settings_;
  Journal& journal_;
  LiveDirector& director_;

  std::uint64_t collections_begun_ = 0;
  support::Seconds last_pause_end_{};

  mutable std::mutex mutex_;
  Totals totals_;
  std::vector<std::string> running_;
  bool is_closed_ = false;
};

}  // namespace gc
