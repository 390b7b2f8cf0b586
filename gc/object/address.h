/// Addresses, and the slots that hold them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace gc {

/// Where an object is now. Valid until the holder's next safepoint, unless the holder reports it as a root.
enum class Address : std::uintptr_t { null = 0 };

/// How firmly a slot holds its object. A slot keeps its strength for life.
enum class Strength : std::uint8_t { strong = 0, weak_field = 1, soft_or_weak = 2, final_or_phantom = 3 };

/// A coloured slot holds its address shifted left by this much, and a plain one just the address.
inline constexpr unsigned kColourBits = 8;

/// A reference in the heap or in a RootSet. The VM touches it only through gc/barriers/barriers.h.
struct Slot {
  std::atomic<std::uint64_t> bits;
};
static_assert(sizeof(Slot) == 8);  // compiled code loads it as i64

/// For both kinds of slot, since no object lies at so low an address. Relaxed: nothing is read through the slot.
inline bool is_null(const Slot& slot) { return slot.bits.load(std::memory_order_relaxed) >> kColourBits == 0; }

/// The field of type T that lies `offset` bytes into an object.
template <class T>
T& field_at(Address object, std::size_t offset) {
  return *reinterpret_cast<T*>(std::uintptr_t(object) + offset);
}

}  // namespace gc
