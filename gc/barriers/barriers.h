/// Every access to a reference slot. Nothing here reaches a safepoint.
///
/// The same calls serve strong fields, array elements, `@weak` fields, referents and roots: a coloured slot carries its
/// strength in its tag, and a plain one needs no care between pauses. Loads acquire and stores release; a Java volatile
/// store adds its own fence.
///
/// These repeat the fast paths: vm/baseline/memory_x86.cpp, jit/quick/memory_x86.cpp, jit/quick/assembler_x86.cpp,
/// jit/backend/expansion.cpp and jit/frontend/objects.cpp.
#pragma once

#include <cstddef>

#include "gc/barriers/mutator.h"

namespace gc {

Address load_slow(Mutator& mutator, Slot& slot);
void store_slow(Mutator& mutator, Slot& slot, Address value);
/// The call barrier, for a slot in the heap.
void report_store(Mutator& mutator, Slot& slot, Address value);
/// The card and call barriers, as far as they are declared, for any slot.
void before_store(Mutator& mutator, Slot& slot, Address value);

/// A load and a store with just these barriers, for code that has been specialised for them. The slot is in the heap.
template <Barriers kBarriers>
Address load_with(Mutator& mutator, Slot& slot) {
  // Acquire pairs with the release in store_with(), and in the collector's healing after a copy.
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  if constexpr (!kBarriers.colours) return Address{bits};
  if (bits & mutator.load_bad) [[unlikely]]
    return load_slow(mutator, slot);
  return Address{bits >> kColourBits};
}

template <Barriers kBarriers>
void store_with(Mutator& mutator, Slot& slot, Address value) {
  if constexpr (kBarriers.call) report_store(mutator, slot, value);
  if constexpr (kBarriers.cards) mutator.state->cards.dirty(reinterpret_cast<std::uintptr_t>(&slot));
  if constexpr (!kBarriers.colours) return slot.bits.store(std::uint64_t(value), std::memory_order_release);
  // Relaxed is enough: only the colour matters here.
  if (slot.bits.load(std::memory_order_relaxed) & mutator.store_bad) [[unlikely]]
    return store_slow(mutator, slot, value);
  slot.bits.store(std::uint64_t(value) << kColourBits | mutator.store_good, std::memory_order_release);
}

inline constexpr Barriers kOnlyColours{.colours = true};

/// Reads a slot. Reading a weak one keeps its object alive, or gives null if that is too late.
inline Address load(Mutator& mutator, Slot& slot) {
  return mutator.barriers.colours ? load_with<kOnlyColours>(mutator, slot) : load_with<Barriers{}>(mutator, slot);
}

inline void store(Mutator& mutator, Slot& slot, Address value) {
  if (mutator.barriers.cards || mutator.barriers.call) before_store(mutator, slot, value);
  if (mutator.barriers.colours) return store_with<kOnlyColours>(mutator, slot, value);
  store_with<Barriers{}>(mutator, slot, value);
}

/// What a slot that nobody has seen yet should hold.
inline std::uint64_t first_bits(const Mutator& mutator, Address value, Strength strength = Strength::strong) {
  if (!mutator.barriers.colours) return std::uint64_t(value);
  return std::uint64_t(value) << kColourBits | mutator.store_good | std::uint64_t(strength);
}

/// What load() would give, without keeping it alive. The caller may compare the result, and nothing else.
Address peek(Mutator& mutator, Slot& slot);
inline bool refers_to(Mutator& mutator, Slot& slot, Address candidate) { return peek(mutator, slot) == candidate; }

/// What load() would give if the slot had a phantom's tag. For an untagged weak root whose object may be dead.
Address load_if_alive(Mutator& mutator, Slot& slot);

/// Reference.clear(): like storing null, but a doomed referent is left for the collector to clear and notify.
void clear_referent(Mutator& mutator, Slot& referent);

/// Sequentially consistent. Both return the previous value.
Address compare_and_exchange(Mutator& mutator, Slot& slot, Address expected, Address desired);
Address exchange(Mutator& mutator, Slot& slot, Address value);

/// Copies `count` array elements. The ranges may overlap.
void copy_slots(Mutator& mutator, Slot* from, Slot* to, std::size_t count);

/// Copies all but the header into `to`, an object of the same shape and size that was allocated since the last
/// safepoint. Weak slots get their tags too.
void copy_contents(Mutator& mutator, Address from, Address to);

}  // namespace gc
