#include "gc/root_set.h"

#include "gc/barriers.h"
#include "gc/collector.h"

namespace gc {

struct RootSet::Storage {
  RootTable& table;
  const Strength strength;

  std::mutex mutex;
  std::vector<RootTable::Block*> blocks;
  std::vector<Slot*> unused;
};

RootSet::RootSet(Heap& heap, Strength strength) : storage_(new Storage{heap.collector().roots, strength}) {}

RootSet::~RootSet() {
  for (RootTable::Block* block : storage_->blocks) storage_->table.abandon(*block);
}

Slot* RootSet::add(Mutator& mutator, Address value) {
  const std::lock_guard lock(storage_->mutex);
  if (storage_->unused.empty()) {
    RootTable::Block& block = storage_->table.add_block(storage_->strength != Strength::strong);
    storage_->blocks.push_back(&block);
    for (Slot& slot : block.slots) storage_->unused.push_back(&slot);
  }
  Slot* slot = storage_->unused.back();
  storage_->unused.pop_back();
  // No barrier: the slot held null. Release pairs with the acquire in load().
  slot->bits.store(coloured(value, mutator.store_good | std::uint64_t(storage_->strength)), std::memory_order_release);
  return slot;
}

void RootSet::remove(Mutator& mutator, Slot* slot) {
  store(mutator, *slot, Address::null);
  remove_cleared(slot);
}

bool RootSet::is_cleared(const Slot& slot) {
  // Relaxed: nothing is read through the slot.
  return address_in(slot.bits.load(std::memory_order_relaxed)) == Address::null;
}

void RootSet::remove_cleared(Slot* slot) {
  const std::lock_guard lock(storage_->mutex);
  storage_->unused.push_back(slot);
}

}  // namespace gc
