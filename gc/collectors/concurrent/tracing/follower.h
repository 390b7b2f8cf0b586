/// What a marking does with one slot: heals it, and marks what it holds.
///
/// A young trace also marks the old objects that young ones and roots hold, if old marking has begun; that is how
/// old marking gets its roots. An old trace ignores young objects.
/// Threads: one worker each. No object moves meanwhile.
#pragma once

#include "gc/collectors/concurrent/relocation/relocator.h"
#include "gc/collectors/concurrent/tracing/worklist.h"

namespace gc::concurrent {

/// The tables that tracers work on, and the flags that steer them.
struct TracedHeap {
  Palette& palette;
  PageTable& pages;
  Marks& marks;
  PostponedObjects& postponed;
  Relocator& relocator;
  RememberedSet& remembered;
  bool discovers_in_young;
  std::size_t deep_stack;
};

template <Generation kGeneration>
class Follower {
public:
  explicit Follower(const TracedHeap& heap)
      : work(heap.pages, heap.postponed, heap.marks.queue(kGeneration), heap.deep_stack),
        pages(heap.pages),
        marks(heap.marks),
        palette_(heap.palette),
        relocator_(heap.relocator) {}
  ~Follower() { marks.flush(handed_over_); }

  /// The object in a slot, or null if there is nothing to follow.
  [[gnu::always_inline]] Address heal(Slot& slot) {
    // Acquire pairs with a mutator's store, and so shows us the label of the page that it points at.
    const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
    if constexpr (kGeneration == Generation::young) {
      // Stored since marking began: the barrier has done our work.
      if (palette_.is_store_good(bits)) return Address::null;
      // Even a null is rewritten. Two flips on, a logged slot would look logged again; and zero passes every barrier,
      // which will not do once the object is old.
      const Address object = relocator_.resolve(bits);
      if (const std::uint64_t healed = palette_.healed(object, bits); healed != bits) try_heal(slot, bits, healed);
      return object;
    } else {
      // The remembered set takes care of slots that need a young table.
      const Address object = relocator_.resolve(bits);
      if (object != Address::null && palette_.is_old_stale(bits)) try_heal(slot, bits, palette_.healed(object, bits));
      return object;
    }
  }

  [[gnu::always_inline]] void mark(Address object, Label label) {
    if (!marks.is_collecting(label) || !marks.mark(object)) return;
    label.generation == kGeneration ? work.add(object) : handed_over_[label.generation].push_back(MarkEntry(object));
  }

  [[gnu::always_inline]] void follow(Slot& slot) {
    if (const Address object = heal(slot); object != Address::null) mark(object, pages.page_of(object).label());
  }

  /// Asks for the forwarding entry or the mark bit that following a slot will need.
  [[gnu::always_inline]] void prefetch_for(const Slot& slot) const {
    const std::uint64_t bits = slot.bits.load(std::memory_order_relaxed);  // only a hint
    if (address_in(bits) == Address::null) return;
    if (const Forwarding* table = relocator_.table_for(bits)) {
      table->prefetch(address_in(bits));
    } else {
      marks.prefetch(address_in(bits));
      work.prefetch_for(address_in(bits));
    }
  }

  Worklist work;
  PageTable& pages;
  Marks& marks;

private:
  const Palette palette_;
  Relocator& relocator_;
  /// For the other generation's marking.
  PerGeneration<MarkStack> handed_over_;
};

}  // namespace gc::concurrent
