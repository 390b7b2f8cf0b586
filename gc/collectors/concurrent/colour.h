/// The rules of a slot's colour bits, which gc/barriers/kinds.h draws.
#pragma once

#include <cstdint>

#include "gc/barriers/mutator.h"
#include "gc/object/address.h"

namespace gc::concurrent {

/// The address in a slot, which may be that of a stale copy.
constexpr Address address_in(std::uint64_t bits) { return Address{bits >> kColourBits}; }
constexpr Strength strength_in(std::uint64_t bits) { return Strength(bits & kTagMask); }
constexpr std::uint64_t coloured(Address address, std::uint64_t colour) {
  return std::uint64_t(address) << kColourBits | colour;
}

/// Which colours are good now. A flip makes every slot stale without touching it.
///
/// Each generation's parity selects two of the four remap bits, and the good one is the bit that both select.
/// Threads: flipped only in a pause, so anyone who may hold an address may read it.
class Palette {
public:
  void flip_store_epoch() { epoch_ ^= kEpochMask; }
  void flip_young() { young_ ^= kRemapMask; }
  void flip_old() { old_ ^= kRemapMask; }

  std::uint64_t store_good() const { return remap() | epoch_; }

  /// Whether a non-null slot was written before the generation last moved objects.
  bool is_young_stale(std::uint64_t bits) const { return (bits & young_) == 0; }
  bool is_old_stale(std::uint64_t bits) const { return (bits & old_) == 0; }
  /// Whether a mutator wrote the slot since the last flip of any kind.
  bool is_store_good(std::uint64_t bits) const { return (bits & (kRemapMask | kEpochMask)) == store_good(); }
  /// Whether a young mark has started since `colour` was good.
  bool is_earlier_epoch(std::uint64_t colour) const { return (colour & kEpochMask) != epoch_; }

  /// What a mutator writes over `previous`.
  std::uint64_t stored(Address value, std::uint64_t previous) const {
    return coloured(value, store_good() | (previous & kTagMask));
  }
  /// What replaces `previous` when no store has been logged: loads pass, and the next store takes the slow path.
  std::uint64_t healed(Address value, std::uint64_t previous) const {
    return coloured(value, remap() | kUnlogged | (previous & kTagMask));
  }

  void give_masks_to(Mutator& mutator) const {
    mutator.load_bad = (kRemapMask & ~remap()) | kTagMask;
    mutator.store_bad = mutator.load_bad | (kEpochMask & ~epoch_);
    mutator.store_good = store_good();
  }

private:
  std::uint64_t remap() const { return young_ & old_; }

  std::uint64_t young_ = 0x50;
  std::uint64_t old_ = 0x30;
  std::uint64_t epoch_ = 0x04;
};

/// Replaces a slot's bits unless someone has changed them, in which case theirs are at least as good.
inline void try_heal(Slot& slot, std::uint64_t seen, std::uint64_t healed) {
  // Release passes on the copy that we acquired from the forwarding table; pairs with the acquire in load().
  slot.bits.compare_exchange_strong(seen, healed, std::memory_order_release, std::memory_order_relaxed);
}

}  // namespace gc::concurrent
