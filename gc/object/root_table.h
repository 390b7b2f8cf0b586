/// The slots outside the heap, in named sets of blocks that a collector can scan while the sets change.
///
/// Threads: any may add and remove slots. Only the thread that runs collections lists and deletes blocks.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "gc/object/address.h"

namespace gc {

class RootTable {
public:
  struct Set;

  /// Aligned, so that a slot's address leads to its block.
  struct alignas(4096) Block {
    static constexpr std::size_t kSlots = 448;

    /// Unused ones are null.
    std::array<Slot, kSlots> slots{};
    Set& set;
    std::array<std::uint64_t, kSlots / 64> taken{};
    std::size_t taken_count = 0;
  };

  struct Set {
    std::string name;  ///< what holds these objects, for reports: "JNI global references"
    bool is_weak = false;
    Strength tag = Strength::strong;  ///< of its slots, if they are coloured

    std::vector<std::unique_ptr<Block>> blocks;
    std::vector<Block*> with_room;
    bool is_abandoned = false;
    bool was_listed_since_abandoned = false;
  };

  Set& add_set(std::string name, bool is_weak, Strength tag = Strength::strong);
  /// A strong set is listed once more, since what it held may be part of a running mark's snapshot. A weak one is
  /// not: nobody clears it any more, so its objects may be gone.
  void abandon(Set& set);

  Slot& add_slot(Set& set, std::uint64_t bits);
  void remove_slot(Slot& slot);

  /// Deletes the blocks that hold nothing, which invalidates earlier lists.
  void delete_empty_blocks();
  /// Does that first. Once for each marking from the roots.
  std::vector<Block*> blocks_to_mark();
  std::vector<Block*> blocks_in_use();
  /// The strong slots that hold something. For any thread that has paused the mutators, who alone remove those.
  std::vector<std::pair<const Set*, Slot*>> strong_slots();

  /// Keeps threads that are not mutators from removing slots, for a collector that rewrites them with plain stores.
  [[nodiscard]] std::unique_lock<std::mutex> freeze() { return std::unique_lock(mutex_); }

private:
  std::mutex mutex_;
  std::list<Set> sets_;
};

}  // namespace gc
