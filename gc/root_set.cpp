#include "gc/root_set.h"

#include "gc/barriers/barriers.h"
#include "gc/heap.h"

namespace gc {

RootSet::RootSet(Heap& heap, std::string name, Strength strength, Loads loads)
    : table_(heap.roots()),
      set_(table_.add_set(std::move(name), strength != Strength::strong,
                          loads == Loads::at_any_time ? strength : Strength::strong)) {}

RootSet::~RootSet() { table_.abandon(set_); }

// No barrier: the slot held null.
Slot* RootSet::add(Mutator& mutator, Address value) {
  return &table_.add_slot(set_, first_bits(mutator, value, set_.tag));
}

void RootSet::remove(Mutator& mutator, Slot* slot) {
  store(mutator, *slot, Address::null);
  remove_weak(slot);
}

void RootSet::remove_weak(Slot* slot) { table_.remove_slot(*slot); }

}  // namespace gc
