/// -XX:+VerifyHeap for a stop-the-world collector. It knows nothing of the algorithm: it takes a picture of the heap
/// before each collection, checks that the same graph is there afterwards, and works out which rule was broken if not.
/// A fault ends the process with that rule, the object, the slot and a path from a root.
///
/// Threads: the collector's, in a pause; allocated() under the allocator's lock.
#pragma once

#include "gc/parts/card_table.h"
#include "gc/parts/mark_bits.h"
#include "gc/parts/spaces/arena.h"
#include "gc/stw/verifier/shadow_graph.h"

namespace gc {

class CollectionVerifier {
public:
  /// `cards` is null unless the collector declares them.
  CollectionVerifier(Binding& binding, Roots& roots, const Arena& arena, const CardTable* cards)
      : arena_(arena), cards_(cards), graph_(binding, roots, arena.range()), survivors_(arena.range()) {}

  // In this order, for each collection.
  void before(std::uint64_t collection, bool is_whole, const ReferenceRules& rules);
  void scanned(Address object);
  void tracing_ended(support::FunctionRef<bool(Address)> is_live);
  void after();

  /// The collector has handed out this memory.
  void allocated(Span span);

private:
  using Node = ShadowGraph::Node;
  using Place = ShadowGraph::Place;

  struct Lesson {
    std::string_view name;
    std::string_view rule;
  };

  bool holds_object(Address address, std::uint32_t shape) const;
  void check_strong(Place place, Node& target, Address now);
  void check_weak(const ShadowGraph::WeakEdge& edge);
  /// For an edge that the collector has not dealt with.
  [[noreturn]] void report_unvisited(Place place, const Node& target, std::string_view what);
  [[noreturn]] void report(const Lesson& lesson, Place place, std::string_view object, std::string_view what);
  [[noreturn]] void report(const Lesson& lesson, Place place, const Node& target, std::string_view what);

  static const Lesson kMissedRoot, kUnscannedSlot, kStaleSlot, kCopiedTwice, kFreedLiveObject, kMissingCard,
      kWronglyCleared, kDamagedObject;

  const Arena& arena_;
  const CardTable* const cards_;
  ShadowGraph graph_;
  /// The words of the objects that the last collection had to keep.
  MarkBits survivors_;
  /// Wherever they were then, which for a copy is not in the picture.
  std::vector<Address> scanned_;
  /// Under old objects, as they were before this collection.
  std::vector<Span> dirty_cards_;
  std::uint64_t collection_ = 0;
  bool is_whole_ = true;
};

}  // namespace gc
