#include "gc/root_set.h"

#include "gc/barriers.h"
#include "gc/collector.h"
#include "gc/heap.h"

namespace gc {

struct RootSet::Storage {
  RootTable& table;
  const bool is_weak;
  const Strength tag;

  std::mutex mutex;
  std::vector<RootTable::Block*> blocks;
  std::vector<Slot*> unused;
};

RootSet::RootSet(Heap& heap, Strength strength, Loads loads)
    : storage_(new Storage{heap.collector().roots, strength != Strength::strong,
                           loads == Loads::at_any_time ? strength : Strength::strong}) {}

RootSet::~RootSet() {
  for (RootTable::Block* block : storage_->blocks) storage_->table.abandon(*block);
}

Slot* RootSet::add(Mutator& mutator, Address value) {
  const std::lock_guard lock(storage_->mutex);
  if (storage_->unused.empty()) {
    RootTable::Block& block = storage_->table.add_block(storage_->is_weak);
    storage_->blocks.push_back(&block);
    for (Slot& slot : block.slots) storage_->unused.push_back(&slot);
  }
  Slot* slot = storage_->unused.back();
  storage_->unused.pop_back();
  // No barrier: the slot held null. Release pairs with the acquire in load().
  slot->bits.store(coloured(value, mutator.store_good | std::uint64_t(storage_->tag)), std::memory_order_release);
  return slot;
}

void RootSet::remove(Mutator& mutator, Slot* slot) {
  store(mutator, *slot, Address::null);
  remove_weak(slot);
}

void RootSet::remove_weak(Slot* slot) {
  slot->bits.store(0, std::memory_order_relaxed);  // the mutex orders this before the slot's next use
  const std::lock_guard lock(storage_->mutex);
  storage_->unused.push_back(slot);
}

}  // namespace gc
