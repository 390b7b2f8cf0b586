#pragma once

#include <span>

#include "gc/director/heap_config.h"

namespace gc::director::zgc {

/// How many pages to move, counted from the front. `live_bytes` has an entry for each small page that is not empty,
/// sparsest first. `limit` is Decision::relocation_limit: pages join only while they free more than that share.
std::size_t pages_worth_moving(std::span<const Bytes> live_bytes, double limit);

}  // namespace gc::director::zgc
