#include "gc/object/root_table.h"

#include <algorithm>
#include <bit>

namespace gc {

RootTable::Set& RootTable::add_set(std::string name, bool is_weak, Strength tag) {
  const std::lock_guard lock(mutex_);
  return sets_.emplace_back(Set{.name = std::move(name), .is_weak = is_weak, .tag = tag});
}

void RootTable::abandon(Set& set) {
  const std::lock_guard lock(mutex_);
  set.is_abandoned = true;
}

Slot& RootTable::add_slot(Set& set, std::uint64_t bits) {
  const std::lock_guard lock(mutex_);
  if (set.with_room.empty()) set.with_room.push_back(set.blocks.emplace_back(new Block{.set = set}).get());
  Block& block = *set.with_room.back();
  if (++block.taken_count == Block::kSlots) set.with_room.pop_back();

  const auto word = std::ranges::find_if(block.taken, [](std::uint64_t taken) { return ~taken != 0; });
  const int bit = std::countr_one(*word);
  *word |= std::uint64_t{1} << bit;
  Slot& slot = block.slots[(word - block.taken.begin()) * 64 + bit];
  slot.bits.store(bits, std::memory_order_release);  // pairs with the acquire in the load barrier
  return slot;
}

void RootTable::remove_slot(Slot& slot) {
  auto& block = *reinterpret_cast<Block*>(reinterpret_cast<std::uintptr_t>(&slot) & ~(alignof(Block) - 1));
  const auto index = std::size_t(&slot - block.slots.data());
  const std::lock_guard lock(mutex_);
  slot.bits.store(0, std::memory_order_relaxed);  // the mutex orders this before the slot's next use
  block.taken[index / 64] &= ~(std::uint64_t{1} << index % 64);
  if (block.taken_count-- == Block::kSlots) block.set.with_room.push_back(&block);
}

void RootTable::delete_empty_blocks() {
  const auto is_empty = [](const auto& block) { return block->taken_count == 0; };
  const std::lock_guard lock(mutex_);
  for (Set& set : sets_) {
    if (std::erase_if(set.with_room, is_empty) > 0) std::erase_if(set.blocks, is_empty);
    // Filling the fullest first lets the sparse ones run empty.
    std::ranges::sort(set.with_room, {}, &Block::taken_count);
  }
}

std::vector<RootTable::Block*> RootTable::blocks_to_mark() {
  delete_empty_blocks();
  const std::lock_guard lock(mutex_);
  sets_.remove_if([](const Set& set) { return set.is_abandoned && (set.is_weak || set.was_listed_since_abandoned); });
  std::vector<Block*> blocks;
  for (Set& set : sets_) {
    set.was_listed_since_abandoned = set.is_abandoned;
    for (const auto& block : set.blocks) blocks.push_back(block.get());
  }
  return blocks;
}

std::vector<RootTable::Block*> RootTable::blocks_in_use() {
  const std::lock_guard lock(mutex_);
  std::vector<Block*> blocks;
  for (const Set& set : sets_) {
    if (set.is_abandoned) continue;
    for (const auto& block : set.blocks) blocks.push_back(block.get());
  }
  return blocks;
}

std::vector<std::pair<const RootTable::Set*, Slot*>> RootTable::strong_slots() {
  const std::lock_guard lock(mutex_);
  std::vector<std::pair<const Set*, Slot*>> slots;
  for (const Set& set : sets_) {
    if (set.is_weak || set.is_abandoned) continue;
    for (const auto& block : set.blocks)
      for (Slot& slot : block->slots)
        if (!is_null(slot)) slots.emplace_back(&set, &slot);
  }
  return slots;
}

}  // namespace gc
