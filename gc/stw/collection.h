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
#include "gc/parts/watcher.h"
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
    if (watcher_) [[unlikely]]
      return watch_edges(object, visit);
    visit_edges(object, visit);
  }

  /// The slots of an object that lie in `part`, weak ones too. For an object that this collection does not judge,
  /// such as an old one under a dirty card.
  template <class Visitor>
  void for_each_slot_in(Address object, Span part, Visitor&& visit) const {
    if (watcher_) [[unlikely]]
      return watch_slots_in(object, part, visit);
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
  template <class Visitor>
  [[gnu::always_inline]] void visit_edges(Address object, Visitor& visit) {
    const Shape& shape = shape_of(object);
    if (shape.kind == ShapeKind::reference_array) {
      for (Slot& slot : elements_of(object, shape)) visit_unless_null(slot, visit);
    } else {
      for (const std::uint32_t offset : shape.strong_slots) visit_unless_null(slot_at(object, offset), visit);
    }
    if (shape.has_tagged_slots() || (shape.keeper && shape.keeper != last_keeper_) || verifier_) [[unlikely]]
      visit_unusual_edges(object, shape, visit);
  }
  void visit_unusual_edges(Address object, const Shape& shape, Visit visit);
  void visit_roots(Visit visit);

  // The same, and tell the watcher what the visitor does. That is all that it needs to know of a collector.
  [[gnu::cold]] void watch_edges(Address object, Visit visit);
  [[gnu::cold]] void watch_slots_in(Address object, Span part, Visit visit) const;
  void watch_edge(Watcher::Source source, Edge edge, Visit visit) const;
  /// Runs `work` with `visit`, or with a visitor that also tells the watcher.
  void with_visitor(Watcher::Source source, Visit visit, support::FunctionRef<void(Visit)> work) const;

  const Extent extent_;
  const bool wants_compaction_;
  const unsigned shift_;
  Roots& roots_;
  WeakSlots& weak_slots_;
  CollectionVerifier* const verifier_;
  Watcher* const watcher_ = are_objects_watched() ? watcher : nullptr;

  Stage stage_ = Stage::discovering;
  const Slot* last_keeper_ = nullptr;
  mutable Address being_visited_ = Address::null;  ///< only if there is a watcher
};

}  // namespace gc
