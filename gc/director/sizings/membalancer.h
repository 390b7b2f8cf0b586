/// MemBalancer (Kirisame, Shenoy and Panchekha, OOPSLA 2022): the room above the live set that minimises the sum of
/// collection time and memory at a fixed exchange rate goes with the square root of the live set.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director::membalancer {

/// V8's exchange rate: the share of a core that one byte is worth.
inline constexpr double kDefaultConstant = 3e-10;

/// Both rates are in bytes a second.
Bytes heap_limit(Bytes live, double allocation_rate, double collection_speed, double constant = kDefaultConstant);

}  // namespace gc::director::membalancer
