#pragma once

#include <cstdint>
#include <string>

#include "gc/barriers/kinds.h"
#include "gc/director/heap_config.h"

namespace gc {

/// The flags that every collector honours, with every default worked out. settings.cpp explains each.
struct Settings {
  director::HeapConfig heap;
  support::Bytes soft_max_heap;
  std::int64_t soft_reference_ms_per_mib = 0;
  Barriers added_barriers;
  bool pretouch = false;
  bool ignore_explicit_gc = false;
  bool verify = false;
  bool stress = false;

  static Settings from_flags();

  /// `46M(72%)`, as the log gives an amount of the heap.
  std::string describe(std::size_t size) const;
};

/// As -XX:Barriers takes them, or "none".
std::string describe(Barriers barriers);

}  // namespace gc
