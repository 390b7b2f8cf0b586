/// Reference processing for a stopped program: the weak slots that tracing passed over, and their fate.
///
/// The order is Java's. Soft and weak references and `@weak` fields are judged by what is strongly reachable. Then the
/// objects with finalizers are brought back, and phantom references and weak roots are judged by what is left.
/// Threads: the collector's, in a pause.
#pragma once

#include "gc/parts/library_view.h"
#include "gc/parts/reference_counts.h"
#include "gc/stw/roots.h"

namespace gc {

class WeakSlots {
public:
  using IsLive = support::FunctionRef<bool(Address)>;

  WeakSlots(Roots& roots, const ReferenceRules& rules) : roots_(roots), rules_(rules) {}

  /// Notes an object's weak slots, and gives `visit` those that must count as strong. The object does not move again
  /// until all are processed.
  void discover(Address object, const Shape& shape, Roots::Visit visit);
  bool is_empty() const { return fields_.empty() && weak_.empty() && final_.empty() && phantom_.empty(); }

  // In this order. `trace` keeps an edge's object, with all that it reaches, and updates the edge.
  void clear_weak(IsLive is_live, Roots::Visit trace);
  void revive_for_finalizers(IsLive is_live, Roots::Visit trace);
  void clear_phantoms(IsLive is_live, Roots::Visit trace);
  void clear_roots(IsLive is_live, Roots::Visit trace);

  ReferenceCounts counts;
  std::size_t native_bytes = 0;
  bool has_cleared_roots = false;

private:
  Edge edge_in(Address reference, std::uint32_t offset) const { return {slot_at(reference, offset), roots_.shift}; }
  void clear_referents(std::vector<Address>& references, IsLive is_live, Roots::Visit trace);
  void notify(Address reference);

  Roots& roots_;
  const ReferenceRules rules_;
  std::vector<Slot*> fields_;
  std::vector<Address> weak_;  ///< and soft
  std::vector<Address> final_;
  std::vector<Address> phantom_;
};

}  // namespace gc
