/// The barriers' slow paths.
#include "gc/barriers.h"

#include <cstring>

#include "gc/collector.h"
#include "gc/mutator_state.h"
#include "gc/slots.h"

namespace gc {
namespace {

Collector& collector_of(Mutator& mutator) { return mutator.state->collector; }

bool is_weak(std::uint64_t bits) { return strength_in(bits) != Strength::strong; }

/// The current address in a slot, which is healed if it was stale.
Address resolve_and_heal(Mutator& mutator, Slot& slot, std::uint64_t bits) {
  if ((bits & mutator.load_bad & kRemapMask) == 0) return address_in(bits);
  Collector& collector = collector_of(mutator);
  const Address object = collector.relocator.resolve(bits);
  try_heal(slot, bits, collector.palette.healed(object, bits));
  return object;
}

/// What the program may see of an object that it found in a weak slot.
Address strengthen(Mutator& mutator, Address object, std::uint64_t bits) {
  Collector& collector = collector_of(mutator);
  if (object == Address::null || collector.resurrection.is_doomed(object, strength_in(bits))) return Address::null;
  if (collector.marks.is_any_running()) collector.marks.keep_alive(mutator.state->marked, object);
  return object;
}

/// What the program reads from a slot that it is about to overwrite.
Address value_of(Mutator& mutator, std::uint64_t bits) {
  const Address object = collector_of(mutator).relocator.resolve(bits);
  return is_weak(bits) ? strengthen(mutator, object, bits) : object;
}

/// Comes before any write to a slot that holds `previous`, and returns the bits to write.
std::uint64_t log_store(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) {
  Collector& collector = collector_of(mutator);
  if (previous & mutator.store_bad) {
    // The previous value is part of the snapshot. A weak one is marked only if someone reads it.
    if (collector.marks.is_any_running() && !is_weak(previous) && address_in(previous) != Address::null)
      collector.marks.keep_alive(mutator.state->marked, collector.relocator.resolve(previous));
    collector.remembered.remember_if_old(slot);
  }
  return collector.palette.stored(value, previous);
}

/// Word by word, because other threads may be writing.
void copy_fields(Address from, Address to, std::size_t size) {
  for (std::size_t offset = kHeaderSize; offset < size; offset += 8)
    field_at<std::uint64_t>(to, offset) =
        field_at<std::atomic<std::uint64_t>>(from, offset).load(std::memory_order_relaxed);
}

}  // namespace

// Each slow path reads the slot again. Acquire pairs with the release in store() and in healing.

Address load_slow(Mutator& mutator, Slot& slot) {
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  const Address object = resolve_and_heal(mutator, slot, bits);
  return is_weak(bits) ? strengthen(mutator, object, bits) : object;
}

void store_slow(Mutator& mutator, Slot& slot, Address value) {
  const std::uint64_t previous = slot.bits.load(std::memory_order_acquire);
  slot.bits.store(log_store(mutator, slot, previous, value), std::memory_order_release);
}

Address peek(Mutator& mutator, Slot& slot) {
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  const Address object = resolve_and_heal(mutator, slot, bits);
  return collector_of(mutator).resurrection.is_doomed(object, strength_in(bits)) ? Address::null : object;
}

Address load_if_alive(Mutator& mutator, Slot& slot) {
  const Address object = resolve_and_heal(mutator, slot, slot.bits.load(std::memory_order_acquire));
  return strengthen(mutator, object, std::uint64_t(Strength::final_or_phantom));
}

void clear_referent(Mutator& mutator, Slot& referent) {
  Collector& collector = collector_of(mutator);
  const std::uint64_t bits = referent.bits.load(std::memory_order_acquire);
  const Address object = collector.relocator.resolve(bits);
  if (object != Address::null && !collector.resurrection.is_doomed(object, strength_in(bits)))
    store_slow(mutator, referent, Address::null);
}

Address compare_and_exchange(Mutator& mutator, Slot& slot, Address expected, Address desired) {
  std::uint64_t bits = slot.bits.load(std::memory_order_seq_cst);
  // A failed exchange may have lost only to a change of colour.
  while (true) {
    const Address found = value_of(mutator, bits);
    if (found != expected) return found;
    if (slot.bits.compare_exchange_weak(bits, log_store(mutator, slot, bits, desired), std::memory_order_seq_cst))
      return found;
  }
}

Address exchange(Mutator& mutator, Slot& slot, Address value) {
  std::uint64_t bits = slot.bits.load(std::memory_order_seq_cst);
  while (!slot.bits.compare_exchange_weak(bits, log_store(mutator, slot, bits, value), std::memory_order_seq_cst)) {
  }
  return value_of(mutator, bits);
}

void copy_slots(Mutator& mutator, Slot* from, Slot* to, std::size_t count) {
  if (to <= from || to >= from + count) {
    for (std::size_t i = 0; i < count; ++i) store(mutator, to[i], load(mutator, from[i]));
  } else {
    for (std::size_t i = count; i-- > 0;) store(mutator, to[i], load(mutator, from[i]));
  }
}

void copy_contents(Mutator& mutator, Address from, Address to) {
  const Shape& shape = shape_of(from);
  if (shape.kind == ShapeKind::primitive_array) {
    std::memcpy(&field_at<char>(to, kHeaderSize), &field_at<char>(from, kHeaderSize), size_of(from) - kHeaderSize);
    return;
  }
  // No marker looks into a new object, so its slots may briefly hold stale bits.
  copy_fields(from, to, shape.fixed_size);
  for_each_slot(from, shape, [&](Slot& source) {
    const std::uint64_t tag = source.bits.load(std::memory_order_relaxed) & kTagMask;
    Slot& target = slot_at(to, reinterpret_cast<std::uintptr_t>(&source) - std::uintptr_t(from));
    target.bits.store(coloured(load(mutator, source), mutator.store_good | tag), std::memory_order_relaxed);
  });
}

}  // namespace gc
