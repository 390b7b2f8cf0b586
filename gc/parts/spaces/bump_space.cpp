#include "gc/parts/spaces/bump_space.h"

#include <algorithm>

namespace gc {
namespace {

/// Claiming takes a lock, so it goes this far at a time.
constexpr std::size_t kClaimStep = 128 << 10;

std::uintptr_t next_step(std::uintptr_t address) { return (address + kClaimStep - 1) / kClaimStep * kClaimStep; }

}  // namespace

bool BumpSpace::claim_up_to(std::uintptr_t end) {
  if (end <= free_.end) return true;
  const Span more{free_.end, std::min(next_step(end), range_.end)};
  if (end > range_.end || !arena_->claim(more)) return false;
  free_.end = more.end;
  return true;
}

void BumpSpace::shrink_to(std::uintptr_t new_top) {
  const std::uintptr_t end = std::min(next_step(new_top), free_.end);
  arena_->release({end, free_.end});
  free_ = {new_top, end};
}

}  // namespace gc
