#pragma once

#include <string>

#include "gc/barriers/mutator.h"
#include "gc/object/address.h"
#include "gc/object/root_table.h"

namespace gc {

class Heap;

/// Slots outside the heap that never move, and that the collector traces. Read and write them through
/// the barriers, like any other slot.
///
/// Threads: any. Nothing here reaches a safepoint.
class RootSet {
public:
  /// Whether a weak slot may be loaded while its object could be dead. If not it needs no tag, and loads stay fast.
  enum class Loads : std::uint8_t { at_any_time, only_while_reachable };

  /// `name` says in reports what holds the objects.
  /// `strength` is strong, or final_or_phantom for slots that are cleared when their object dies.
  RootSet(Heap& heap, std::string name, Strength strength, Loads loads = Loads::at_any_time);
  ~RootSet();
  RootSet(const RootSet&) = delete;

  Slot* add(Mutator& mutator, Address value);
  void remove(Mutator& mutator, Slot* slot);

  /// For a weak slot. Needs no mutator.
  void remove_weak(Slot* slot);

private:
  RootTable& table_;
  RootTable::Set& set_;
};

}  // namespace gc
