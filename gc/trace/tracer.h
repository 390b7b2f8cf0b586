/// One worker's share of a generation's marking: scans marked objects, heals their slots and marks what they hold.
///
/// A young trace also marks the old objects that young ones and roots hold, if old marking has begun; that is how
/// old marking gets its roots. An old trace ignores young objects.
/// Threads: one worker each. No object moves meanwhile.
#pragma once

#include <deque>

#include "gc/references/references.h"
#include "gc/trace/delay_line.h"
#include "gc/trace/postponed_objects.h"
#include "gc/trace/root_table.h"
#include "support/function_ref.h"

namespace gc {

class Collector;

template <Generation kGeneration>
class Tracer {
public:
  /// Joins the generation's queue. The owner must call drain().
  explicit Tracer(Collector& collector);

  /// For young traces.
  void scan_roots(RootTable::Block& block);
  void scan_remembered(Page& granule);

  /// Works until all workers are out of work or `should_stop`, and leaves nothing behind in this object.
  void drain(support::FunctionRef<bool()> should_stop);

private:
  /// Live bytes are summed here first, so that most objects cost no atomic addition.
  struct Tally {
    Page* page = nullptr;
    std::size_t bytes = 0;
    std::uint32_t objects = 0;
  };

  /// How many objects, and how many mark bits, are on their way from memory. About what a core can have in flight.
  static constexpr std::size_t kPrefetchDepth = 16;
  /// Objects of this generation that are to be marked.
  using Candidates = DelayLine<Address, kPrefetchDepth>;

  void scan_some();
  void scan_remembered_slot(Slot& slot);
  [[gnu::always_inline]] void prefetch_for(const Slot& slot) const;
  [[gnu::always_inline]] void scan(MarkEntry entry, Candidates& to_mark);
  [[gnu::noinline]] void follow_keeper(Slot& keeper);
  void scan_array(std::span<Slot> elements);
  void scan_weak_slots(Address object, const Shape& shape);
  void scan_referent(Address reference, const Shape& shape);
  void discover_field(Slot& field, Address object);
  void hand_in_references();
  void scan_finalizable(Address object);
  [[gnu::always_inline]] void follow(Slot& slot);
  [[gnu::always_inline]] void follow_soon(Slot& slot, Candidates& to_mark);
  [[gnu::always_inline]] void mark_oldest(Candidates& to_mark);
  [[gnu::always_inline]] Address heal(Slot& slot);
  [[gnu::always_inline]] void mark(Address object, Label label);
  [[gnu::always_inline]] void push_or_postpone(Address object);
  bool take_postponed();
  Address leave_unmarked(Slot& slot);
  [[gnu::always_inline]] void count_live(Address object, std::size_t size);
  static void flush(Tally& tally);
  void share_work();
  void move_duties(std::size_t count, MarkStack& stack);

  const Palette palette_;
  PageTable& pages_;
  Marks& marks_;
  PostponedObjects& postponed_;
  MarkQueue& queue_;
  Relocator& relocator_;
  RememberedSet& remembered_;
  References& references_;
  const bool discovers_;
  /// A stack deeper than this starts the postponing.
  const std::size_t deep_stack_;

  PerGeneration<MarkStack> stacks_;
  bool postpones_ = false;
  /// An address in the page that is being scanned.
  std::uintptr_t here_ = 0;
  /// The pages whose postponed objects this tracer must take. Oldest first, so that many have gathered in each.
  std::deque<Page*> duties_;
  const Slot* last_keeper_ = nullptr;
  ReferenceTools tools_;
  Discoveries& discoveries_;
  /// The pipeline gets these while they are still in the cache.
  std::array<Discovery, 64> found_;
  std::size_t found_count_ = 0;
  std::array<Tally, 256> tallies_{};
};

extern template class Tracer<Generation::young>;
extern template class Tracer<Generation::old>;

}  // namespace gc
