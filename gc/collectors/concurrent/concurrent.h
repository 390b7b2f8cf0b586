/// The default collector: concurrent, generational and compacting. This class only wires its parts together, each after
/// those that it is given. docs/concurrent.md tells how they work, and control/coordinator.cpp is the algorithm.
///
/// Locks nest in this order: SharedPage or Schedule, then StallQueue, then PageAllocator.
#pragma once

#include <thread>

#include "gc/collector.h"
#include "gc/collectors/concurrent/control/coordinator.h"
#include "gc/collectors/concurrent/mutators.h"
#include "gc/collectors/concurrent/options.h"
#include "gc/parts/services.h"

namespace gc::concurrent {

class Concurrent final : public Collector {
public:
  explicit Concurrent(Services& services);

  Barriers barriers() const override { return {.colours = true}; }
  Span address_range() const override { return {pages_.start(), pages_.start() + pages_.size()}; }
  bool stops_the_world() const override { return false; }

  void start() override;
  void stop() override;

  std::unique_ptr<MutatorState> attach(Mutator& mutator) override { return mutators_.attach(mutator); }
  void detach(Mutator& mutator) override { marks_.flush(marked_by(mutator)); }
  void catch_up(Mutator& mutator) override { mutators_.catch_up(mutator); }

  Address allocate_slow(Mutator& mutator, std::size_t size) override { return objects_.allocate(mutator, size); }
  void full_collection_requested() override { schedule_.wake(); }

  bool has_pending_references() const override { return !pending_.is_empty(); }
  void wait_for_pending_references() override { pending_.wait(); }
  Address take_pending_references(Mutator& mutator) override { return pending_.take(mutator); }

  HeapUsage usage() const override;
  support::Seconds stall_time() const override { return stalls_.status().time + pacer_.time(); }
  std::optional<bool> is_old(Address object) const override { return pages_.page_of(object).is_old(); }
  void describe_memory(VisitMemory visit) const override;

private:
  /// The tests force races through the parts.
  friend struct PartsForTests;

  void page_taken(const Page& page);
  void release_side_tables(const Page& granule);

  CollectorThreads& threads_;
  LiveDirector& director_;
  const Options options_ = Options::from_flags();
  Palette palette_;
  Breakpoints breakpoints_;

  PageTable pages_;
  PageAllocator allocator_;
  StallQueue stalls_;
  Pacer pacer_;
  ObjectAllocator objects_;

  Marks marks_{pages_};
  PostponedObjects postponed_{pages_};
  RememberedSet remembered_{pages_};
  Relocator relocator_;
  ResurrectionBlock resurrection_{marks_};
  Mutators mutators_;

  PendingList pending_;
  References young_references_;
  References old_references_;

  WorkerPool workers_;
  Schedule schedule_;
  Verifier verifier_;
  Marker marker_;
  Clearer clearer_;
  Evacuator evacuator_;
  Coordinator coordinator_;
  /// Not one of the collector's threads: the time that it takes is the program's own page faults.
  std::jthread prefaulter_;
};

}  // namespace gc::concurrent
