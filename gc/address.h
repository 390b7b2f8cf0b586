/// Plain addresses, and the coloured slots that hold them in the heap.
///
///   a slot:  [ address : 56 ][ RRRR ][ SS ][ TT ]
///
///   RRRR  remap state, one-hot over (young parity, old parity)
///   SS    store epoch: 01 or 10; 11 means that no store has been logged
///   TT    the slot's Strength. Any tag fails the fast store, and during a collection the fast load
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace gc {

/// Where an object is now. Valid until the holder's next safepoint, unless the holder reports it as a root.
enum class Address : std::uintptr_t { null = 0 };

/// How firmly a slot holds its object. A slot keeps its strength for life.
enum class Strength : std::uint8_t { strong = 0, weak_field = 1, soft_or_weak = 2, final_or_phantom = 3 };

inline constexpr unsigned kColourBits = 8;
inline constexpr std::uint64_t kTagMask = 0x03;
inline constexpr std::uint64_t kEpochMask = 0x0c;
inline constexpr std::uint64_t kRemapMask = 0xf0;
inline constexpr std::uint64_t kUnlogged = kEpochMask;

/// A reference in the heap or in a RootSet. Outside gc/, touch it only through gc/barriers.h.
struct Slot {
  std::atomic<std::uint64_t> bits;
};
static_assert(sizeof(Slot) == 8);  // compiled code loads it as i64

/// Needs no barrier and no mutator. Relaxed: nothing is read through the slot.
inline bool is_null(const Slot& slot) { return slot.bits.load(std::memory_order_relaxed) >> kColourBits == 0; }

/// The field of type T that lies `offset` bytes into an object.
template <class T>
T& field_at(Address object, std::size_t offset) {
  return *reinterpret_cast<T*>(std::uintptr_t(object) + offset);
}

}  // namespace gc
