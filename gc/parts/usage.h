#pragma once

#include <cstddef>
#include <cstdint>

#include "support/units.h"

namespace gc {

struct HeapUsage {
  std::size_t used = 0;
  std::size_t old_used = 0;  ///< of that; all, under a collector without generations
  std::size_t peak_used = 0;
  std::size_t committed = 0;
  std::size_t max = 0;
  bool has_generations = true;
};

/// Totals since the start, and the director's present limits.
struct HeapStatistics {
  std::uint64_t minor_collections = 0;
  std::uint64_t major_collections = 0;
  std::uint64_t stalls = 0;
  std::size_t peak_used = 0;
  support::Seconds cpu_time{};  ///< of the collector's own threads
  support::Seconds longest_pause{};
  support::Seconds longest_delay{};
  support::Seconds pause_time{};
  support::Seconds stall_time{};
  std::size_t soft_max = 0;
  std::size_t target = 0;
};

}  // namespace gc
