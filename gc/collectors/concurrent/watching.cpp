#include "gc/collectors/concurrent/watching.h"

namespace gc::concurrent {
namespace {

/// Acquire pairs with the release in a store and in healing.
std::uint64_t bits_in(const Slot& slot) { return slot.bits.load(std::memory_order_acquire); }

std::uintptr_t location_of(const Slot& slot) { return reinterpret_cast<std::uintptr_t>(&slot); }

/// Changes whenever one of the mutator's barriers marks an object.
std::size_t unpublished_marks(Mutator& mutator) {
  return marked_by(mutator)[Generation::young].size() + marked_by(mutator)[Generation::old].size();
}

}  // namespace

Address WatchedBarriers::read(Address (ColourBarriers::*slow_path)(Mutator&, Slot&), Mutator& mutator, Slot& slot) {
  const std::uint64_t before = bits_in(slot);
  const std::size_t marks = unpublished_marks(mutator);
  const Address object = (real_.*slow_path)(mutator, slot);
  const bool has_marked = unpublished_marks(mutator) != marks;
  if (object != Address::null && (has_marked || bits_in(slot) != before))
    watcher->barrier_fired({.is_store = false,
                            .location = location_of(slot),
                            .object = object,
                            .has_healed = address_in(before) != object,
                            .has_marked = has_marked});
  return object;
}

std::uint64_t WatchedBarriers::log_store(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) {
  const auto is_remembered = [&] {
    return mutator.state->heap.contains(location_of(slot)) && remembered_.contains(slot);
  };
  const bool was_remembered = is_remembered();
  const std::size_t marks = unpublished_marks(mutator);
  const std::uint64_t bits = real_.log_store(mutator, slot, previous, value);
  const bool has_marked = unpublished_marks(mutator) != marks;
  const bool has_remembered = !was_remembered && is_remembered();
  if (has_marked || has_remembered)
    watcher->barrier_fired({.is_store = true,
                            .location = location_of(slot),
                            .object = has_marked ? relocator_.resolve(previous) : Address::null,
                            .has_marked = has_marked,
                            .has_remembered = has_remembered});
  return bits;
}

bool WatchedSlots::is_kept(Address object) const {
  return !marks_.is_collecting(pages_.page_of(object).label()) || marks_.is_marked(object) ||
         (source_ == Watcher::Source::finalizer && marks_.is_finalizable(object));
}

void WatchedSlots::add(Slot& slot) {
  const std::uint64_t bits = bits_in(slot);
  if (const Address object = relocator_.resolve(bits); object != Address::null)
    slots_.push_back({&slot, bits, object, is_kept(object)});
}

WatchedSlots::~WatchedSlots() {
  for (const auto& [slot, bits, object, was_kept] : slots_) {
    if (address_in(bits_in(*slot)) == object && address_in(bits) != object) watcher->healed(location_of(*slot), object);
    // A weak slot has been followed only if that is what marked its object.
    if (is_kept(object) && (strength_in(bits) == Strength::strong || !was_kept))
      watcher->followed(source_, location_of(*slot), object);
  }
}

}  // namespace gc::concurrent
