#include "gc/director/zgc/relocation_set.h"

#include <cmath>

namespace gc::director::zgc {

std::size_t pages_worth_moving(std::span<const Bytes> live_bytes, double limit) {
  // The largest small object is an eighth of a page, so that much of each target may go to waste.
  constexpr Bytes kTargetCapacity = kPageSize / 8 * 7;

  std::size_t chosen = 0;
  double chosen_targets = 0;
  Bytes live;
  for (std::size_t count = 1; count <= live_bytes.size(); ++count) {
    if ((kPageSize - live_bytes[count - 1]) / kPageSize <= limit) break;
    live += live_bytes[count - 1];
    const double targets = std::ceil(live / kTargetCapacity);
    const double freed_share = 1 - (targets - chosen_targets) / static_cast<double>(count - chosen);
    if (freed_share > limit) {
      chosen = count;
      chosen_targets = targets;
    }
  }
  return chosen;
}

}  // namespace gc::director::zgc
