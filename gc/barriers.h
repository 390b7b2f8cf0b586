/// Every access to a reference slot. Nothing here reaches a safepoint.
///
/// The barriers find a slot's strength in its tag, so the same calls serve strong fields, array elements, `@weak`
/// fields, referents and roots. Loads acquire and stores release; a Java volatile store adds its own fence.
///
/// vm/baseline/memory_x86.cpp, jit/backend/expansion.cpp and jit/frontend/objects.cpp repeat the fast paths.
#pragma once

#include <cstddef>

#include "gc/address.h"
#include "gc/mutator.h"

namespace gc {

Address load_slow(Mutator& mutator, Slot& slot);
void store_slow(Mutator& mutator, Slot& slot, Address value);

/// Reads a slot. Reading a weak one keeps its object alive, or gives null if that is too late.
inline Address load(Mutator& mutator, Slot& slot) {
  // Acquire pairs with the release in store(), and in the collector's healing after a copy.
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  if (bits & mutator.load_bad) [[unlikely]]
    return load_slow(mutator, slot);
  return Address{bits >> kColourBits};
}

inline void store(Mutator& mutator, Slot& slot, Address value) {
  // Relaxed is enough: only the colour matters here.
  if (slot.bits.load(std::memory_order_relaxed) & mutator.store_bad) [[unlikely]]
    return store_slow(mutator, slot, value);
  slot.bits.store(std::uint64_t(value) << kColourBits | mutator.store_good, std::memory_order_release);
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
