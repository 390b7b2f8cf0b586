/// Thread-local allocation buffers: how large the next one should be, and when to give one up.
///
/// Threads: as Mutator.
#pragma once

#include <algorithm>

#include "gc/barriers/mutator.h"

namespace gc {

/// A buffer doubles with each refill, so a thread never holds much more than it has used.
inline constexpr std::size_t kSmallestBuffer = 2 << 10;

/// For an object that does not fit in the mutator's buffer. `take(least, wanted)` gives zeroed memory, or none.
template <class Take>
Address allocate_beside_buffer(Mutator& mutator, std::size_t size, Take&& take) {
  // A buffer is given up only when less than this share of it is left.
  constexpr std::size_t kWasteDivisor = 32;
  MutatorState& state = *mutator.state;
  const bool keeps_buffer =
      mutator.buffer_end - mutator.buffer_top > state.buffer_size / kWasteDivisor || size > kLargestBuffer / 4;
  if (!keeps_buffer) state.buffer_size = std::clamp(state.buffer_size * 2, kSmallestBuffer, kLargestBuffer);

  const Span span = take(size, keeps_buffer ? size : std::max(size, state.buffer_size));
  state.taken += span.size();
  if (span && !keeps_buffer) {
    state.taken -= mutator.buffer_end - mutator.buffer_top;
    mutator.buffer_top = span.start + size;
    mutator.buffer_end = span.end;
  }
  return Address{span.start};
}

inline void retire_buffer(Mutator& mutator) {
  mutator.state->taken -= mutator.buffer_end - mutator.buffer_top;
  mutator.buffer_top = mutator.buffer_end = 0;
  mutator.state->buffer_size = mutator.state->buffer_size / 4 / kSmallestBuffer * kSmallestBuffer;
}

}  // namespace gc
