/// A picture of all that is strongly reachable, taken before a collection: each object's place, class and checksum, its
/// edges, and a shortest path to it. It costs about 60 bytes an object, outside the heap.
///
/// Threads: the collector's, in a pause; afterwards whoever holds the allocator's lock.
#pragma once

#include <string>
#include <vector>

#include "gc/parts/library_view.h"
#include "gc/parts/side_table.h"
#include "gc/stw/roots.h"

namespace gc {

class ShadowGraph {
public:
  /// Counts from 1, in breadth-first order.
  using Id = std::uint32_t;
  static constexpr Id kNone = 0;

  /// Where an edge is.
  struct Place {
    /// Stands for the edge from an object to its class.
    static constexpr std::uint32_t kKeeper = 0;

    Id holder = kNone;
    std::uint32_t word = 0;  ///< in the holder; for a root, which of the names it has
  };

  struct Node {
    Address before;
    Address after = Address::null;
    std::size_t size;
    std::uint32_t header_shape;
    std::uint32_t layout_shape;
    std::uint32_t checksum;
    Place first_held_in;
    bool has_strong_referent;

    // For the verifier.
    bool has_survived_before = false;
    bool was_scanned = false;
    bool was_called_live = true;
    bool was_forwarded = false;
  };

  struct WeakEdge {
    Place place;
    Slot* root;  ///< if it is one
    Address target;
    std::uint32_t target_shape;
  };

  /// Hears of each address before it is followed, and does not return if there is no object there.
  using Check = support::FunctionRef<void(Place, Address)>;

  ShadowGraph(Binding& binding, Roots& roots, Span heap) : binding_(binding), roots_(roots), ids_(heap) {}

  void take(bool is_whole, const ReferenceRules& rules, Check check);

  /// Visits each strong edge as it is now, with the object that it held in the picture: the roots', and then each
  /// node's in order. By then the visitor must have set that node's `after`.
  void compare(support::FunctionRef<void(Place, Node& target, Address now)> visit);
  /// What a weak edge holds now.
  Address read(const WeakEdge& edge) const;

  std::span<Node> nodes() { return nodes_; }
  Node& node(Id id) { return nodes_[id - 1]; }
  /// Null if the picture has no object there.
  Node* find(Address before) { return ids_[before] == kNone ? nullptr : &node(ids_[before]); }
  const std::vector<WeakEdge>& weak_edges() const { return weak_edges_; }

  /// Over all of an object but its shape and its slots.
  static std::uint32_t checksum_of(Address object);

  std::string class_of(const Node& node) const;
  std::string describe(Place place) const;
  /// From a root to the place, one step a line.
  std::string path_to(Place place) const;

private:
  template <class Visit>
  void for_each_strong_slot(Address object, bool has_strong_referent, Visit visit) const;
  Place place_of_root();
  Id reach(Place place, Address object, const ReferenceRules& rules, Check check);
  void note_weak(Place place, Slot& slot, Check check);

  Binding& binding_;
  Roots& roots_;
  SideTable<Id, kObjectAlignment> ids_;

  std::vector<Node> nodes_;
  /// The target of each strong slot of each node, in order.
  std::vector<Id> targets_;
  struct RootEdge {
    Place place;
    Id target;
    /// Those on stacks are known by their order instead.
    Slot* slot;
  };
  std::vector<RootEdge> root_edges_;
  std::vector<WeakEdge> weak_edges_;
  std::vector<std::string> root_names_;
  Roots::Holder last_holder_;
};

}  // namespace gc
