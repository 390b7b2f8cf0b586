/// One worker's share of a generation's marking: the loop that scans marked objects until none is left.
///
/// Threads: one worker each. No object moves meanwhile.
#pragma once

#include "gc/collectors/concurrent/tracing/discoverer.h"
#include "gc/collectors/concurrent/tracing/live_tally.h"
#include "gc/collectors/concurrent/watching.h"
#include "gc/object/root_table.h"
#include "gc/parts/delay_line.h"
#include "support/function_ref.h"

namespace gc::concurrent {

template <Generation kGeneration>
class Tracer {
public:
  /// The owner must call drain(). The results are handed in when this object goes.
  Tracer(const TracedHeap& heap, References& references)
      : follower_(heap),
        relocator_(heap.relocator),
        remembered_(heap.remembered),
        discoverer_(follower_, references, kGeneration == Generation::old || heap.discovers_in_young),
        live_(heap.pages) {}

  /// For young traces.
  void scan_roots(RootTable::Block& block);
  void scan_remembered(Page& granule);

  /// Works until all workers are out of work or `should_stop`.
  void drain(support::FunctionRef<bool()> should_stop);

private:
  /// How many objects, and how many mark bits, are on their way from memory. About what a core can have in flight.
  static constexpr std::size_t kPrefetchDepth = 16;
  /// Objects of this generation that are to be marked.
  using Candidates = DelayLine<Address, kPrefetchDepth>;

  void scan_some();
  [[gnu::noinline, gnu::cold]] void scan_one_watched();
  WatchedSlots watch(Watcher::Source source) { return {source, follower_.pages, follower_.marks, relocator_}; }
  [[gnu::always_inline]] void scan(MarkEntry entry, Candidates& to_mark);
  [[gnu::always_inline]] void follow_soon(Slot& slot, Candidates& to_mark);
  [[gnu::always_inline]] void mark_oldest(Candidates& to_mark);
  [[gnu::noinline]] void follow_keeper(Slot& keeper);
  void scan_array(std::span<Slot> elements);
  void scan_finalizable(Address object);
  void scan_remembered_slot(Slot& slot);

  Follower<kGeneration> follower_;
  Relocator& relocator_;
  RememberedSet& remembered_;
  const Slot* last_keeper_ = nullptr;
  Discoverer<kGeneration> discoverer_;
  LiveTally live_;
};

extern template class Tracer<Generation::young>;
extern template class Tracer<Generation::old>;

}  // namespace gc::concurrent
