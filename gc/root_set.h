#pragma once

#include <memory>

#include "gc/address.h"
#include "gc/mutator.h"

namespace gc {

class Heap;

/// Slots outside the heap that never move, and that the collector traces concurrently. Read and write them through
/// the barriers, like any other slot.
///
/// Threads: any. Nothing here reaches a safepoint.
class RootSet {
public:
  /// `strength` is strong, or final_or_phantom for slots that are cleared when their object dies.
  RootSet(Heap& heap, Strength strength);
  ~RootSet();

  Slot* add(Mutator& mutator, Address value);
  void remove(Mutator& mutator, Slot* slot);

  /// Whether the collector has cleared a weak slot. These two need no mutator.
  static bool is_cleared(const Slot& slot);
  void remove_cleared(Slot* slot);

  struct Storage;

private:
  std::unique_ptr<Storage> storage_;
};

}  // namespace gc
