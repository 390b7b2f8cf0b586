#include "gc/parts/forwarding_pointer.h"

#include "support/fatal.h"

namespace gc {

void fail_to_move() {
  support::give_up(
      "the collector has no room for a copy. It must stop allocating while all that it may copy still fits in -Xmx, "
      "and copy each object once. -XX:+VerifyHeap checks the second");
}

}  // namespace gc
