#pragma once

#include <cstdint>

#include "gc/object/address.h"

namespace gc {

/// A place that holds a reference, as a collector sees it while the program is stopped: a field, an element or a root.
///
/// An edge is good only during the call that is given it. Keep the address that it holds, not the edge.
class Edge {
public:
  explicit Edge(Address& variable) : place_(reinterpret_cast<std::uint64_t*>(&variable)), shift_(0) {}
  /// `shift` is Barriers::address_shift().
  Edge(Slot& slot, unsigned shift) : place_(reinterpret_cast<std::uint64_t*>(&slot)), shift_(shift) {}

  Address get() const { return Address{*place_ >> shift_}; }
  void set(Address object) const { *place_ = std::uint64_t(object) << shift_; }
  /// Where the edge itself is.
  std::uintptr_t location() const { return reinterpret_cast<std::uintptr_t>(place_); }

private:
  std::uint64_t* place_;
  unsigned shift_;
};

}  // namespace gc
