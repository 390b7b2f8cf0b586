#include "gc/barriers/barriers.h"

#include <cstring>

#include "gc/object/slots.h"

namespace gc {
namespace {

Address address_in_slot(const Mutator& mutator, std::uint64_t bits) {
  return Address{bits >> mutator.barriers.address_shift()};
}

Address value_of(Mutator& mutator, std::uint64_t bits) {
  return bits & mutator.load_bad ? mutator.state->colours->value_of(mutator, bits) : address_in_slot(mutator, bits);
}

/// Runs the barriers of a write over `previous`, and returns the bits to write.
std::uint64_t prepare_write(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) {
  if (mutator.barriers.cards || mutator.barriers.call) before_store(mutator, slot, value);
  if (previous & mutator.store_bad) return mutator.state->colours->log_store(mutator, slot, previous, value);
  return first_bits(mutator, value);
}

/// Word by word, because other threads may be writing.
void copy_fields(Address from, Address to, std::size_t size) {
  for (std::size_t offset = kHeaderSize; offset < size; offset += 8)
    field_at<std::uint64_t>(to, offset) =
        field_at<std::atomic<std::uint64_t>>(from, offset).load(std::memory_order_relaxed);
}

template <Barriers kBarriers>
void copy_slots_with(Mutator& mutator, Slot* from, Slot* to, std::size_t count) {
  // Only a safepoint changes the masks, and nothing here is one.
  const std::uint64_t store_bad = mutator.store_bad;
  const std::uint64_t store_good = mutator.store_good;
  const auto copy = [&](std::size_t i) {
    if constexpr (kBarriers.colours && !kBarriers.call) {
      // The orders are those of load_with() and store_with(). A slot that passes has the good colour, or none yet.
      const std::uint64_t bits = from[i].bits.load(std::memory_order_acquire);
      if (((bits | to[i].bits.load(std::memory_order_relaxed)) & store_bad) == 0) [[likely]]
        return to[i].bits.store(bits | store_good, std::memory_order_release);
    }
    store_with<kBarriers>(mutator, to[i], load_with<kBarriers>(mutator, from[i]));
  };
  if (to <= from || to >= from + count) {
    for (std::size_t i = 0; i < count; ++i) copy(i);
  } else {
    for (std::size_t i = count; i-- > 0;) copy(i);
  }
}

}  // namespace

// Each slow path reads the slot again. Acquire pairs with the release in a store and in healing.

Address load_slow(Mutator& mutator, Slot& slot) { return mutator.state->colours->load(mutator, slot); }

void store_slow(Mutator& mutator, Slot& slot, Address value) {
  const std::uint64_t previous = slot.bits.load(std::memory_order_acquire);
  slot.bits.store(mutator.state->colours->log_store(mutator, slot, previous, value), std::memory_order_release);
}

void report_store(Mutator& mutator, Slot& slot, Address value) {
  mutator.state->listener->on_store(slot, address_in_slot(mutator, slot.bits.load(std::memory_order_acquire)), value);
}

void before_store(Mutator& mutator, Slot& slot, Address value) {
  const auto address = reinterpret_cast<std::uintptr_t>(&slot);
  if (!mutator.state->heap.contains(address)) return;
  if (mutator.barriers.call) report_store(mutator, slot, value);
  if (mutator.barriers.cards) mutator.state->cards.dirty(address);
}

Address peek(Mutator& mutator, Slot& slot) {
  return mutator.state->colours ? mutator.state->colours->peek(mutator, slot) : load(mutator, slot);
}

Address load_if_alive(Mutator& mutator, Slot& slot) {
  return mutator.state->colours ? mutator.state->colours->load_if_alive(mutator, slot) : load(mutator, slot);
}

void clear_referent(Mutator& mutator, Slot& referent) {
  if (peek(mutator, referent) != Address::null) store(mutator, referent, Address::null);
}

Address compare_and_exchange(Mutator& mutator, Slot& slot, Address expected, Address desired) {
  std::uint64_t bits = slot.bits.load(std::memory_order_seq_cst);
  // A failed exchange may have lost only to a change of colour.
  while (true) {
    const Address found = value_of(mutator, bits);
    if (found != expected) return found;
    if (slot.bits.compare_exchange_weak(bits, prepare_write(mutator, slot, bits, desired), std::memory_order_seq_cst))
      return found;
  }
}

Address exchange(Mutator& mutator, Slot& slot, Address value) {
  std::uint64_t bits = slot.bits.load(std::memory_order_seq_cst);
  while (!slot.bits.compare_exchange_weak(bits, prepare_write(mutator, slot, bits, value), std::memory_order_seq_cst)) {
  }
  return value_of(mutator, bits);
}

void copy_slots(Mutator& mutator, Slot* from, Slot* to, std::size_t count) {
  const Barriers barriers = mutator.barriers;
  if (barriers.cards && count > 0)
    mutator.state->cards.dirty({reinterpret_cast<std::uintptr_t>(to), reinterpret_cast<std::uintptr_t>(to + count)});
  if (barriers.call) {
    if (barriers.colours) return copy_slots_with<Barriers{.colours = true, .call = true}>(mutator, from, to, count);
    return copy_slots_with<Barriers{.call = true}>(mutator, from, to, count);
  }
  if (barriers.colours) return copy_slots_with<kOnlyColours>(mutator, from, to, count);
  copy_slots_with<Barriers{}>(mutator, from, to, count);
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
    Slot& target = slot_at(to, reinterpret_cast<std::uintptr_t>(&source) - std::uintptr_t(from));
    const auto strength = Strength(source.bits.load(std::memory_order_relaxed) & kTagMask);
    const Address value = load(mutator, source);
    if (mutator.barriers.in_new_objects) {
      target.bits.store(0, std::memory_order_relaxed);
      before_store(mutator, target, value);
    }
    target.bits.store(first_bits(mutator, value, strength), std::memory_order_relaxed);
  });
}

}  // namespace gc
