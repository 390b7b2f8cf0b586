/// One collection, as a collector sees it: the roots, the edges of each object, and the weak slots.
///
///   c.for_each_root(visit);                   keep what the roots hold
///   ... c.for_each_edge(object, visit) ...    and what each kept object holds, until nothing is left
///   c.process_references(is_live, trace);     then let the base settle the weak slots
///
/// A visitor is never given a null. If it moves the edge's object, it sets the edge before it returns.
/// Once the references are processed nothing counts as weak any more: the first two then give every edge that is left,
/// once, which is how a collector that moves objects after marking updates them.
/// Threads: the collector's, in a pause.
#pragma once

#include "gc/object/edge.h"
#include "gc/object/slots.h"
#include "gc/stw/declaration.h"
#include "support/function_ref.h"

namespace gc {

class CollectionVerifier;
class Roots;
class WeakSlots;

class Collection {
public:
  using Visit = support::FunctionRef<void(Edge)>;

  Collection(Extent extent, bool is_stress, Roots& roots, WeakSlots& weak_slots, CollectionVerifier* verifier);

  /// Otherwise you may keep whatever you like unexamined. Always true unless you declare that you collect partly.
  bool is_whole() const { return extent_ != Extent::partial; }
  /// Memory is short, or -XX:+StressGC is on: move whatever can be moved.
  bool wants_compaction() const { return wants_compaction_; }

  /// Stacks, handles and the VM's tables. Only a whole collection treats any of them as weak, and so unloads classes.
  void for_each_root(Visit visit);

  /// The edges through which an object keeps others alive, its class among them. Its weak slots are put aside for
  /// process_references(), so call this once for each object, where it will stay until then: on the copy.
  template <class Visitor>
  void for_each_edge(Address object, Visitor&& visit) {
    const Shape& shape = shape_of(object);
    if (shape.kind == ShapeKind::reference_array) {
      for (Slot& slot : elements_of(object, shape)) visit_unless_null(slot, visit);
    } else {
      for (const std::uint32_t offset : shape.strong_slots) visit_unless_null(slot_at(object, offset), visit);
    }
    if (shape.has_tagged_slots() || (shape.keeper && shape.keeper != last_keeper_) || verifier_) [[unlikely]]
      visit_unusual_edges(object, shape, visit);
  }

  /// The slots of an object that lie in `part`, weak ones too. For an object that this collection does not judge,
  /// such as an old one under a dirty card.
  template <class Visitor>
  void for_each_slot_in(Address object, Span part, Visitor&& visit) const {
    for_each_slot_within(object, part, [&](Slot& slot) { visit_unless_null(slot, visit); });
  }

  Edge edge_at(Slot& slot) const { return {slot, shift_}; }

  /// Call it once, when all that is strongly reachable has been kept. A partial collection that never calls
  /// for_each_edge may leave it out.
  ///
  /// `is_live` says whether an object, by its address before this collection, has been kept or is not being judged.
  /// `trace` keeps an edge's object as your visitor does, and then all that it reaches.
  void process_references(support::FunctionRef<bool(Address)> is_live, Visit trace);

  /// For the base. Ends the process if the collector has left out a step.
  void finish() const;

private:
  enum class Stage : std::uint8_t { discovering, reviving, settled };

  template <class Visitor>
  [[gnu::always_inline]] void visit_unless_null(Slot& slot, Visitor& visit) const {
    if (const Edge edge = edge_at(slot); edge.get() != Address::null) visit(edge);
  }
  void visit_unusual_edges(Address object, const Shape& shape, Visit visit);

  const Extent extent_;
  const bool wants_compaction_;
  const unsigned shift_;
  Roots& roots_;
  WeakSlots& weak_slots_;
  CollectionVerifier* const verifier_;

  Stage stage_ = Stage::discovering;
  const Slot* last_keeper_ = nullptr;
};

}  // namespace gc
