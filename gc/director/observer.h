/// What a run looks like from outside: the same reports come from a live director, a modelled one and a stored trace.
#pragma once

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"

namespace gc::director {

/// A pause or a concurrent phase, named as in the log.
struct Phase {
  Generation generation;
  std::string_view name;
  Seconds end;
  Seconds duration;  ///< an old phase's leaves out the minors during it
};

/// The pages that a marking judged. Counted in groups, so that its size does not grow with the heap.
struct PageCensus {
  static constexpr int kPercentStep = 5;

  struct Group {
    int age;           ///< the oldest stands for the old generation
    int live_percent;  ///< rounded up to the step, so that 0 means empty
    int pages;
  };

  Generation generation;
  std::vector<Group> groups;
};

/// An interval in which the collector held one program thread.
struct Delay {
  std::string_view kind;  ///< docs/trace.md lists them
  std::string thread;
  Seconds end;
  Seconds duration;
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void decided(const Snapshot& snapshot, const Decision& decision) = 0;
  virtual void phase_ended(const Phase& phase) = 0;
  virtual void pages_counted(const PageCensus& census) = 0;
  virtual void delayed(const Delay& /*delay*/) {}
};

}  // namespace gc::director
