#pragma once

#include "gc/barriers/kinds.h"

namespace gc {

/// What a stop-the-world collector tells its base.
struct Declaration {
  /// Cards, a call, or neither. Colours are of no use between pauses.
  Barriers barriers;
  /// It can collect less than the whole heap, and is asked to until survivors have taken half of the room that the
  /// last whole collection left.
  bool collects_partly = false;
  /// When it has no room the program is out of memory, and System.gc() does nothing.
  bool never_collects = false;
};

/// How much a collection must do. Each is tried before the next, when an allocation fails.
enum class Extent : std::uint8_t {
  partial,
  whole,
  /// Whole, and all soft references are cleared. It is repeated while it frees memory; then allocation fails.
  last_resort,
};

}  // namespace gc
