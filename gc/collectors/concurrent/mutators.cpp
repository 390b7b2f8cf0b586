#include "gc/collectors/concurrent/mutators.h"

#include <utility>

#include "gc/parts/buffers.h"

namespace gc::concurrent {
namespace {

bool is_weak(std::uint64_t bits) { return strength_in(bits) != Strength::strong; }

/// It may outlast the mutator's safepoint, and so has mark stacks of its own.
class StackHealer final : public StackUpdate {
public:
  StackHealer(Marks& marks, Relocator& relocator, std::uint64_t colour, bool mark_started)
      : marks_(marks), relocator_(relocator), colour_(colour), mark_started_(mark_started) {}
  ~StackHealer() override { marks_.flush(marked_); }

  void visit(Address& address) override {
    const Address before = std::exchange(address, relocator_.resolve(coloured(address, colour_)));
    if (mark_started_) marks_.keep_alive(marked_, address);
    if (watcher) [[unlikely]]
      report(reinterpret_cast<std::uintptr_t>(&address), before, address);
  }

  void visit_keeper(Slot& keeper) override {
    if (!mark_started_ || !marks_.is_running(Generation::old)) return;
    // Acquire pairs with the release in healing.
    marks_.keep_alive(marked_, relocator_.resolve(keeper.bits.load(std::memory_order_acquire)));
  }

private:
  void report(std::uintptr_t location, Address before, Address object) const {
    if (object != before) watcher->healed(location, object);
    if (mark_started_) watcher->followed(Watcher::Source::root, location, object);
  }

  Marks& marks_;
  Relocator& relocator_;
  const std::uint64_t colour_;
  const bool mark_started_;
  PerGeneration<MarkStack> marked_;
};

}  // namespace

std::unique_ptr<MutatorState> Mutators::attach(Mutator& mutator) {
  auto state = std::make_unique<MarkingState>();
  state->colours = this;
  if (watcher) state->colours = &watched_;
  give_masks(mutator);
  return state;
}

/// Weak loads start to need care only in a pause, and every mutator catches up after one.
void Mutators::give_masks(Mutator& mutator) const {
  palette_.give_masks_to(mutator);
  const bool needs_care = marks_.is_any_running() || resurrection_.is_any_raised();
  if (!needs_care) mutator.load_bad &= ~kTagMask;
}

// A stack has one colour, that of the mutator's masks. It is at most one flip of each kind behind, because every
// young mark begins with a handshake.
void Mutators::catch_up(Mutator& mutator) {
  const std::uint64_t colour = mutator.store_good;
  give_masks(mutator);
  if (colour == mutator.store_good) return;

  const bool mark_started = palette_.is_earlier_epoch(colour);
  if (mark_started) retire_buffer(mutator);
  binding_.update_stack(mutator, std::make_unique<StackHealer>(marks_, relocator_, colour, mark_started));
}

/// The current address in a slot, which is healed if it was stale.
Address Mutators::resolve_and_heal(Mutator& mutator, Slot& slot, std::uint64_t bits) {
  if ((bits & mutator.load_bad & kRemapMask) == 0) return address_in(bits);
  const Address object = relocator_.resolve(bits, &mutator);
  try_heal(slot, bits, palette_.healed(object, bits));
  return object;
}

/// What the program may see of an object that it found in a weak slot.
Address Mutators::strengthen(Mutator& mutator, Address object, Strength strength) {
  if (object == Address::null || resurrection_.is_doomed(object, strength)) return Address::null;
  if (marks_.is_any_running()) marks_.keep_alive(marked_by(mutator), object);
  return object;
}

// Each of these reads the slot again. Acquire pairs with the release in a store and in healing.

Address Mutators::load(Mutator& mutator, Slot& slot) {
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  const Address object = resolve_and_heal(mutator, slot, bits);
  return is_weak(bits) ? strengthen(mutator, object, strength_in(bits)) : object;
}

Address Mutators::peek(Mutator& mutator, Slot& slot) {
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  const Address object = resolve_and_heal(mutator, slot, bits);
  return resurrection_.is_doomed(object, strength_in(bits)) ? Address::null : object;
}

Address Mutators::load_if_alive(Mutator& mutator, Slot& slot) {
  const Address object = resolve_and_heal(mutator, slot, slot.bits.load(std::memory_order_acquire));
  return strengthen(mutator, object, Strength::final_or_phantom);
}

Address Mutators::value_of(Mutator& mutator, std::uint64_t bits) {
  const Address object = relocator_.resolve(bits, &mutator);
  return is_weak(bits) ? strengthen(mutator, object, strength_in(bits)) : object;
}

std::uint64_t Mutators::log_store(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) {
  if (previous & mutator.store_bad) {
    // The previous value is part of the snapshot. A weak one is marked only if someone reads it.
    if (marks_.is_any_running() && !is_weak(previous) && address_in(previous) != Address::null)
      marks_.keep_alive(marked_by(mutator), relocator_.resolve(previous, &mutator));
    remembered_.remember_if_old(slot);
  }
  return palette_.stored(value, previous);
}

}  // namespace gc::concurrent
