/// The operations on references of which a pipeline is made. They do the counting, and reach the breakpoints.
///
/// Threads: one worker each, for one task, during which no object moves.
#pragma once

#include "gc/collectors/concurrent/breakpoints.h"
#include "gc/collectors/concurrent/references/resurrection_block.h"
#include "gc/collectors/concurrent/relocation/relocator.h"
#include "gc/object/reference_layout.h"
#include "gc/object/slots.h"
#include "gc/parts/reference_counts.h"

namespace gc::concurrent {

/// References linked through their `discovered` fields.
struct Chain {
  Address head = Address::null;
  Address tail = Address::null;
};

class ReferenceTools {
public:
  /// The parts that one generation's tools work on.
  struct Materials {
    const Palette& palette;
    Marks& marks;
    Relocator& relocator;
    RememberedSet& remembered;
    const ResurrectionBlock& resurrection;
    const Breakpoints& breakpoints;
    Generation generation;
  };

  /// Without a layout there are only `@weak` fields to work on.
  ReferenceTools(const Materials& materials, const ReferenceLayout* layout);

  /// The collector's load barrier: the current address in a slot.
  Address read(const Slot& slot) const { return relocator_.resolve(slot.bits.load(std::memory_order_acquire)); }
  /// Its store barrier. Whatever the slot held must be marked already.
  void write(Slot& slot, Address value) const;

  Slot& referent(Address reference) const { return slot_at(reference, layout_.referent_offset); }
  Slot& link(Address reference) const { return slot_at(reference, layout_.discovered_offset); }
  Slot& next(Address reference) const { return slot_at(reference, layout_.next_offset); }
  /// Whether it is a WeakReference that nobody waits to hear of.
  bool is_queueless_weak(Address reference) const {
    return header_shape(reference).kind == ShapeKind::weak_reference &&
           read(slot_at(reference, layout_.queue_offset)) == no_queue_;
  }

  bool is_doomed(Address object, Strength strength) const { return block_.is_doomed(object, strength); }
  void prefetch_mark(Address object) const { marks_.prefetch(object); }

  /// Clears a slot if its object is doomed, whatever mutators do to it meanwhile. True if this call cleared it.
  bool clear_if_doomed(Slot& slot);
  bool clear_if_doomed(Slot& slot, ReferenceKind kind) {
    const bool cleared = clear_if_doomed(slot);
    counts[kind].cleared += cleared;
    return cleared;
  }

  /// Clears with a plain store. That is safe for a queue-less referent alone: a mutator can only race it with another
  /// null, and nothing depends on who came first.
  void clear_queueless(Slot& referent) {
    breakpoints_.reach(Breakpoint::clearing_slot, generation_);
    referent.bits.store(palette_.healed(Address::null, std::uint64_t(Strength::soft_or_weak)),
                        std::memory_order_relaxed);
    ++counts[ReferenceKind::weak].cleared;
    breakpoints_.reach(Breakpoint::cleared_slot, generation_);
  }

  /// Sends a reference to the Reference Handler thread, once the cycle publishes.
  void notify(Address reference, ReferenceKind kind) {
    prepend(notified, {reference, reference});
    ++counts[kind].enqueued;
  }
  void prepend(Chain& chain, Chain front) const;

  ReferenceCounts counts;
  Chain notified;

private:
  const Palette palette_;
  const Marks& marks_;
  Relocator& relocator_;
  RememberedSet& remembered_;
  const ResurrectionBlock& block_;
  const Breakpoints& breakpoints_;
  const Generation generation_;
  const ReferenceLayout layout_;
  const Address no_queue_;
};

inline void ReferenceTools::write(Slot& slot, Address value) const {
  if (value != Address::null && marks_.generation_of(value) == Generation::young) remembered_.remember_if_old(slot);
  slot.bits.store(palette_.healed(value, 0), std::memory_order_release);
}

inline bool ReferenceTools::clear_if_doomed(Slot& slot) {
  // Acquire pairs with a mutator's store of a new value, whose page we then look at.
  std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  // A failed exchange may have lost only to a change of colour.
  while (is_doomed(relocator_.resolve(bits), strength_in(bits))) {
    breakpoints_.reach(Breakpoint::clearing_slot, generation_);
    if (slot.bits.compare_exchange_strong(bits, palette_.healed(Address::null, bits), std::memory_order_seq_cst)) {
      breakpoints_.reach(Breakpoint::cleared_slot, generation_);
      return true;
    }
  }
  return false;
}

inline void ReferenceTools::prepend(Chain& chain, Chain front) const {
  if (front.head == Address::null) return;
  write(link(front.tail), chain.head);
  chain = {.head = front.head, .tail = chain.head == Address::null ? front.tail : chain.tail};
}

}  // namespace gc::concurrent
