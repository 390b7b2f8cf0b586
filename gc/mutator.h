#pragma once

#include <cstddef>
#include <cstdint>

namespace gc {

/// An allocation buffer of this size is still in the second-level cache when its thread reaches the end. The next
/// buffer tends to follow it, so fetching this far ahead of each allocation makes that one cheap to zero.
inline constexpr std::size_t kLargestBuffer = 64 << 10;

/// The collector's share of a thread that touches the heap. The VM's thread derives from it.
///
/// Threads: only its own thread, or one that holds it stopped in a pause or handshake.
/// Compiled code reads these fields at fixed offsets.
struct Mutator {
  /// A slot with any of these bits needs the slow load. They include the weak tags only while a marking or a
  /// resurrection block is under way; at other times a weak load costs what a strong one does.
  std::uint64_t load_bad = 0;
  std::uint64_t store_bad = 0;   ///< a slot with any of these bits needs the slow store
  std::uint64_t store_good = 0;  ///< the colour that a fast store writes

  /// The thread-local allocation buffer: zeroed memory from top to end.
  std::uintptr_t buffer_top = 0;
  std::uintptr_t buffer_end = 0;

  /// What only the slow paths need. Exists between Heap::attach and Heap::detach.
  struct State;
  State* state = nullptr;
};

}  // namespace gc
