#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/barriers/kinds.h"

namespace gc {

/// An allocation buffer of this size is still in the second-level cache when its thread reaches the end. The next
/// buffer tends to follow it, so fetching this far ahead of each allocation makes that one cheap to zero.
inline constexpr std::size_t kLargestBuffer = 64 << 10;

struct Mutator;

/// The slow paths of the barriers on coloured slots.
class ColourBarriers {
public:
  /// As the functions of the same names in barriers.h.
  virtual Address load(Mutator& mutator, Slot& slot) = 0;
  virtual Address peek(Mutator& mutator, Slot& slot) = 0;
  virtual Address load_if_alive(Mutator& mutator, Slot& slot) = 0;
  /// What the program reads from a slot that it is about to overwrite.
  virtual Address value_of(Mutator& mutator, std::uint64_t bits) = 0;
  /// Comes before any write to a slot that holds `previous`, and returns the bits to write.
  virtual std::uint64_t log_store(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) = 0;

protected:
  ~ColourBarriers() = default;
};

/// What the call barrier calls.
class StoreListener {
public:
  /// On a mutator, just before it writes to a slot in the heap. Many may be here at once, even for one slot, and an
  /// atomic update that fails may have called too. It must not block for long: it holds up every pause.
  virtual void on_store(Slot& /*slot*/, Address /*previous*/, Address /*value*/) {}

protected:
  ~StoreListener() = default;
};

/// The part of a Mutator that only the slow paths need. A collector may derive its own. Threads: as Mutator.
struct MutatorState {
  virtual ~MutatorState() = default;

  ColourBarriers* colours = nullptr;  ///< null if the masks stay zero
  StoreListener* listener = nullptr;
  Cards cards;
  /// Roots are slots too, but have no cards and are not reported.
  Span heap;

  /// The size of its latest allocation buffer.
  std::size_t buffer_size = 0;
  /// The bytes of its objects so far, and of what is left of that buffer.
  std::uint64_t taken = 0;
  /// How deeply it has nested critical sections.
  int critical_depth = 0;
};

/// The collector's share of a thread that touches the heap. The VM's thread derives from it.
///
/// Threads: only its own thread, or one that holds it stopped in a pause or handshake.
/// Compiled code reads these fields at fixed offsets.
struct Mutator {
  /// A coloured slot with any of these bits needs the slow load. They include the weak tags only while a marking or a
  /// resurrection block is under way; at other times a weak load costs what a strong one does.
  std::uint64_t load_bad = 0;
  std::uint64_t store_bad = 0;   ///< a slot with any of these bits needs the slow store
  std::uint64_t store_good = 0;  ///< the colour that a fast store writes

  /// The thread-local allocation buffer: zeroed memory from top to end.
  std::uintptr_t buffer_top = 0;
  std::uintptr_t buffer_end = 0;

  /// Exists between Heap::attach and Heap::detach.
  MutatorState* state = nullptr;
  /// The same for every mutator of a heap.
  Barriers barriers;
};

}  // namespace gc
