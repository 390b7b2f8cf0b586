/// The barriers that a collector can declare. The interpreter and the compilers emit these and no others.
#pragma once

#include <cstdint>

#include "gc/object/address.h"
#include "gc/object/span.h"

namespace gc {

struct Barriers {
  /// Slots are coloured, and each load and store tests the colour. Otherwise a slot is a plain address.
  bool colours = false;
  /// Each store of a reference dirties the card of its slot.
  bool cards = false;
  /// Each store of a reference first calls the collector with the slot and its old and new values.
  bool call = false;
  /// Stores into an object that was allocated since the last safepoint need the last two as well. Otherwise the
  /// optimiser and clone() leave them out there, so the collector must look at all of a new object anyway.
  bool in_new_objects = false;

  unsigned address_shift() const { return colours ? kColourBits : 0; }

  friend Barriers operator|(Barriers a, Barriers b) {
    return {a.colours || b.colours, a.cards || b.cards, a.call || b.call, a.in_new_objects || b.in_new_objects};
  }
};

// The colour of a coloured slot:  [ address : 56 ][ RRRR ][ SS ][ TT ]
//
//   RRRR  remap state, one-hot over (young parity, old parity)
//   SS    store epoch: 01 or 10; 11 means that no store has been logged
//   TT    the slot's Strength. Any tag fails the fast store, and during a collection the fast load
inline constexpr std::uint64_t kTagMask = 0x03;
inline constexpr std::uint64_t kEpochMask = 0x0c;
inline constexpr std::uint64_t kRemapMask = 0xf0;
inline constexpr std::uint64_t kUnlogged = kEpochMask;

/// What the card barrier writes to: a byte for each 512 bytes of the heap, 1 if it is dirty.
struct Cards {
  static constexpr unsigned kShift = 9;
  static constexpr std::size_t kSize = std::size_t{1} << kShift;

  /// Compiled code adds the shifted address of a slot to this.
  std::uintptr_t base = 0;

  std::atomic<std::uint8_t>& of(std::uintptr_t address) const {
    return *reinterpret_cast<std::atomic<std::uint8_t>*>(base + (address >> kShift));
  }
  /// Relaxed: cards are read in a pause.
  void dirty(std::uintptr_t address) const { of(address).store(1, std::memory_order_relaxed); }
  void dirty(Span span) const {
    for (std::uintptr_t card = span.start & ~(kSize - 1); card < span.end; card += kSize) dirty(card);
  }
};

}  // namespace gc
