/// Moments in a cycle at which a test can act, and so force an interleaving that would otherwise be left to luck.
#pragma once

#include <functional>

#include "gc/collectors/concurrent/memory/page.h"

namespace gc::concurrent {

enum class Breakpoint : std::uint8_t {
  marking_started,  ///< before the workers trace anything of this generation
  marking_idle,     ///< they have run out of work, and the pause that would end marking is next
  marking_ended,    ///< dead referents are doomed, and nothing is cleared yet
  clearing_slot,    ///< a worker has found a slot's object doomed, and is about to write the null
  cleared_slot,     ///< it has written it
  clearing_ended,   ///< before the handshake that lets resurrection be unblocked
  unblocked,        ///< before the pending list is published, and before any mark is erased
  published,
};

struct Breakpoints {
  void reach(Breakpoint point, Generation generation) const {
    if (action) [[unlikely]]
      action(point, generation);
  }

  /// Runs on the collector's thread, outside any pause, so it may attach as a mutator. Set it while no collection runs.
  std::function<void(Breakpoint, Generation)> action;
};

}  // namespace gc::concurrent
