/// The part of a Mutator that only the slow paths need. Threads: as Mutator.
#pragma once

#include <cstddef>

#include "gc/mutator.h"
#include "gc/trace/mark_queue.h"

namespace gc {

class Collector;

struct Mutator::State {
  Collector& collector;
  /// What this mutator's barriers have marked, and no worker has heard of yet.
  PerGeneration<MarkStack> marked;
  /// The size of its latest allocation buffer.
  std::size_t buffer_size = 0;
  /// The bytes of its objects so far, and of what is left of that buffer.
  std::uint64_t taken = 0;
  /// How deeply it has nested critical sections.
  int critical_depth = 0;
};

}  // namespace gc
