/// What the collector is doing and has done, for those who watch it: the management beans, and a crash report.
///
/// Threads: the one that runs collections records, and any thread may read.
#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "gc/parts/usage.h"
#include "support/function_ref.h"
#include "support/units.h"

namespace gc {

class Journal {
public:
  /// A major collection's time includes that of the minor ones inside it.
  enum Activity : std::uint8_t { kMinorCollection, kMinorPause, kMajorCollection, kMajorPause, kActivityCount };

  /// A generation's share of the heap. As in ZGC, the young one has all the committed memory that the old does not use.
  struct Pool {
    std::size_t used = 0;
    std::size_t committed = 0;
  };
  enum PoolIndex : std::uint8_t { kYoung, kOld };
  using Pools = std::array<Pool, 2>;

  struct Entry {
    Activity activity = kMinorCollection;
    std::uint64_t number = 0;  ///< counts each activity from 1
    std::string cause;
    support::Seconds start{};
    support::Seconds end{};
    Pools before;
    Pools after;
  };

  struct Totals {
    support::Seconds time{};
    Entry latest;  ///< its number is 0 if there has been none
  };

  /// Names the phase that runs in its scope. Phases nest when a minor collection interrupts an old cycle.
  class Phase {
  public:
    Phase(Journal& journal, std::string name);
    ~Phase();
    Phase(const Phase&) = delete;

  private:
    Journal& journal_;
  };

  explicit Journal(std::function<HeapUsage()> usage) : usage_(std::move(usage)) {}

  void record(Activity activity, const std::string& cause, support::FunctionRef<void()> work);

  Totals totals(Activity activity) const;
  HeapUsage usage() const { return usage_(); }
  Pools pools();
  /// The most seen at the start or end of any activity, or by pools().
  Pools peaks();
  void reset_peak(PoolIndex pool);

  /// Keeps the entries from now on for the one caller of take_entry(), which waits for the next.
  void start_keeping_entries();
  Entry take_entry();

  /// Outermost first. It never waits, and gives nothing if it would have to.
  std::optional<std::vector<std::string>> phases() const;

private:
  std::function<HeapUsage()> usage_;

  mutable std::mutex mutex_;
  std::array<Totals, kActivityCount> totals_;
  Pools peaks_;
  std::vector<std::string> phases_;
  bool keeps_entries_ = false;
  std::deque<Entry> kept_;
  std::condition_variable entry_kept_;
};

}  // namespace gc
