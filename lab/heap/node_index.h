#pragma once

#include <vector>

#include "lab/heap/graph.h"

namespace lab::heap {

/// From an object's identifier to its place in the dump.
class NodeIndex {
public:
  explicit NodeIndex(Dump& dump);

  /// kNoNode if there is no such object.
  Node find(Id id) const;
  /// A bound on the slots of all objects, from the same pass.
  std::uint64_t most_slots() const { return most_slots_; }

private:
  struct [[gnu::packed]] Entry {
    Id id;
    Node node;
  };

  std::size_t bucket_of(Id id) const { return (id - sorted_.front().id) >> shift_; }

  Column<Entry> sorted_;
  /// Where each equal part of the range of identifiers starts. Addresses are dense, so few entries are left to search.
  Column<Node> bucket_starts_;
  int shift_ = 0;
  std::uint64_t most_slots_ = 0;
};

}  // namespace lab::heap
