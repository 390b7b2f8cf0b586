/// The slots of every RootSet, in blocks that the collector can scan while the sets change.
///
/// Threads: any may add and abandon blocks. Only the coordinator lists and deletes them.
#pragma once

#include <array>
#include <list>
#include <mutex>
#include <vector>

#include "gc/address.h"

namespace gc {

class RootTable {
public:
  struct Block {
    /// Unused ones are null.
    std::array<Slot, 256> slots{};
    bool is_weak = false;
    bool is_abandoned = false;
    bool was_scanned_since_abandoned = false;
  };

  Block& add_block(bool is_weak) {
    const std::lock_guard lock(mutex_);
    Block& block = blocks_.emplace_back();
    block.is_weak = is_weak;
    return block;
  }

  /// The block is scanned once more, since what it held may be part of a running mark's snapshot. A weak
  /// one is not: nobody clears it any more, so its objects may be gone.
  void abandon(Block& block) {
    const std::lock_guard lock(mutex_);
    block.is_abandoned = true;
  }

  /// For each young mark. Invalidates the blocks of earlier lists.
  std::vector<Block*> blocks_to_mark() {
    const std::lock_guard lock(mutex_);
    blocks_.remove_if(
        [](const Block& block) { return block.is_abandoned && (block.is_weak || block.was_scanned_since_abandoned); });
    std::vector<Block*> blocks;
    for (Block& block : blocks_) {
      block.was_scanned_since_abandoned = block.is_abandoned;
      blocks.push_back(&block);
    }
    return blocks;
  }

  std::vector<Block*> blocks_in_use() {
    const std::lock_guard lock(mutex_);
    std::vector<Block*> blocks;
    for (Block& block : blocks_) {
      if (!block.is_abandoned) blocks.push_back(&block);
    }
    return blocks;
  }

private:
  std::mutex mutex_;
  std::list<Block> blocks_;
};

}  // namespace gc
