/// Retained sizes. An object *dominates* another if every path from a root to the other passes through it, and
/// *retains* all that it dominates.
#pragma once

#include <cstdint>
#include <vector>

#include "lab/heap/graph.h"

namespace lab::heap {

struct Retention {
  struct Object {
    Node node;
    std::uint64_t bytes;
  };
  /// Largest first. Of a chain of objects of one class, only the head.
  std::vector<Object> largest;
  /// By the class's name: all that some one of its instances retains.
  std::vector<std::uint64_t> by_class;
};

Retention find_retention(const Graph& graph, std::size_t most_objects);

}  // namespace lab::heap
