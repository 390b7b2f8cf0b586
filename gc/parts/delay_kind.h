#pragma once

#include <cstdint>

namespace gc {

/// Why the collector held a program thread.
enum class DelayKind : std::uint8_t {
  pause,             ///< from its poll until it ran again, with the update of its stack
  stack,             ///< it updated its stack, after a pause that it spent blocked
  handshake,         ///< it did, or waited for, work that another thread wanted from it
  allocation_stall,  ///< the heap was full
  relocation_stall,  ///< it needed an object that only a worker had room to move
  pacing_stall,      ///< it allocated faster than the policy allows
  critical,          ///< it waited to enter a JNI critical section
  metadata,          ///< it waited for classes to be unloaded before it defined more
};

}  // namespace gc
