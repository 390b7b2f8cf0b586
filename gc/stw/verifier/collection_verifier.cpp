#include "gc/stw/verifier/collection_verifier.h"

#include <algorithm>

#include "gc/parts/forwarding_pointer.h"
#include "support/fatal.h"
#include "support/log.h"

namespace gc {
namespace {

const support::Log verify_log{"gc", "verify"};

}  // namespace

const CollectionVerifier::Lesson CollectionVerifier::kMissedRoot{
    "missed root",
    "The object of every edge that for_each_root gives must be kept, and the edge set "
    "if the object moves."},
    CollectionVerifier::kUnscannedSlot{"unscanned slot",
                                       "Every object that is kept must be scanned with for_each_edge, and what it "
                                       "holds must be kept in turn."},
    CollectionVerifier::kStaleSlot{"stale slot",
                                   "When an object moves, every edge that holds it must be set to its new address."},
    CollectionVerifier::kCopiedTwice{"object copied twice",
                                     "An object is copied once. Later edges to it must find that copy through its "
                                     "forwarding pointer."},
    CollectionVerifier::kFreedLiveObject{"freed live object",
                                         "The memory of a reachable object must be neither released nor handed out."},
    CollectionVerifier::kMissingCard{"missing card",
                                     "A partial collection must find every old slot that holds a young object. Declare "
                                     "a barrier, and remember again each such slot that a collection leaves behind."},
    CollectionVerifier::kWronglyCleared{"wrongly cleared reference",
                                        "Call process_references only when tracing has ended, with an is_live that is "
                                        "true for every object that stays, moved or not."},
    CollectionVerifier::kDamagedObject{"damaged object",
                                       "A collector may move an object and set its edges, and change nothing else."};

void CollectionVerifier::before(std::uint64_t collection, bool is_whole, const ReferenceRules& rules) {
  std::vector<Span> last_survivors;
  for (const Node& node : graph_.nodes())
    last_survivors.push_back({std::uintptr_t(node.after), std::uintptr_t(node.after) + node.size});

  collection_ = collection;
  is_whole_ = is_whole;
  graph_.take(is_whole, rules, [&](Place place, Address object) {
    if (!holds_object(object, 0))
      report(kDamagedObject, place, fmt::format("none, at {:#x}", std::uintptr_t(object)),
             "Before this collection began, the slot already held no object. Was memory handed out twice?");
  });

  scanned_.clear();
  dirty_cards_.clear();
  for (Node& node : graph_.nodes()) {
    node.has_survived_before = survivors_.is_marked(node.before);
    if (!cards_ || is_whole || !node.has_survived_before) continue;
    const auto start = std::uintptr_t(node.before);
    for (std::uintptr_t card = start & ~(Cards::kSize - 1); card < start + node.size; card += Cards::kSize)
      if (cards_->is_dirty(card)) dirty_cards_.push_back({card, card + Cards::kSize});
  }
  for (const Span span : last_survivors) survivors_.clear(span);
}

void CollectionVerifier::scanned(Address object) {
  if (!arena_.range().contains(object)) return;
  scanned_.push_back(object);
  if (Node* node = graph_.find(object)) node->was_scanned = true;
}

void CollectionVerifier::tracing_ended(support::FunctionRef<bool(Address)> is_live) {
  for (Node& node : graph_.nodes()) {
    node.was_called_live = is_live(node.before);
    node.was_forwarded = is_forwarded(node.before);
  }
}

void CollectionVerifier::after() {
  graph_.compare([&](Place place, Node& target, Address now) { check_strong(place, target, now); });
  // An object that was neither moved nor freed yet looks intact, though the collector has given it up.
  std::size_t moved = 0;
  std::size_t live = 0;
  for (const Node& node : graph_.nodes()) {
    const bool was_reached = node.was_called_live || node.was_scanned || node.after != node.before;
    if (!was_reached && (is_whole_ || !node.has_survived_before))
      report_unvisited(node.first_held_in, node, "The collector never reached the object, and takes it for garbage.");
    live += node.size;
    if (node.after != node.before) moved += node.size;
  }
  for (const ShadowGraph::WeakEdge& edge : graph_.weak_edges()) check_weak(edge);
  verify_log.info("GC({}) Verified: {} objects, {} bytes reachable, {} bytes moved, {} objects scanned", collection_,
                  graph_.nodes().size(), live, moved, scanned_.size());
}

/// Any shape will do for zero.
bool CollectionVerifier::holds_object(Address address, std::uint32_t shape) const {
  if (!arena_.is_claimed(std::uintptr_t(address)) || std::uintptr_t(address) % kObjectAlignment != 0) return false;
  const auto header = field_at<std::int32_t>(address, 0);
  return shape != 0 ? std::uint32_t(header) == shape : header > 0 && header % alignof(Shape) == 0;
}

void CollectionVerifier::check_strong(Place place, Node& target, Address now) {
  if (now == target.after && now != Address::null) return;
  if (now == Address::null) {
    // Only weak roots are ever cleared, and those that come here keep a class alive.
    if (target.was_scanned || target.was_forwarded || (!is_whole_ && target.has_survived_before))
      report(kWronglyCleared, place, target, "is_live called the object dead, though it is strongly reachable.");
    report_unvisited(place, target, "The collector never reached the object, and the edge is now null.");
  }

  const bool is_unchanged = now == target.before;
  const bool is_intact = holds_object(now, target.header_shape) && size_of(now) == target.size &&
                         ShadowGraph::checksum_of(now) == target.checksum;
  if (target.after == Address::null && is_intact) {
    if (!survivors_.mark(now))
      report(kFreedLiveObject, place, target, "Another live object has been put in its place.");
    target.after = now;
    return;
  }

  if (is_intact && !is_unchanged && target.after != target.before)
    report(kCopiedTwice, place, target,
           fmt::format("This slot holds a copy at {:#x}, and {} holds one at {:#x}.", std::uintptr_t(now),
                       graph_.describe(target.first_held_in), std::uintptr_t(target.after)));
  if (!is_unchanged && target.after != target.before)
    report(arena_.is_claimed(std::uintptr_t(now)) ? kDamagedObject : kFreedLiveObject, place, target,
           fmt::format("The slot was set to {:#x}, and the object is not there.", std::uintptr_t(now)));
  if (!is_unchanged) place = target.first_held_in;  // that edge was the one left behind

  if (!target.was_called_live) report_unvisited(place, target, "The collector never reached the object, and freed it.");
  const bool has_moved = target.was_forwarded || target.after != Address::null;
  if (!has_moved && !arena_.is_claimed(std::uintptr_t(target.before)))
    report(kFreedLiveObject, place, target, "The collector kept the object where it was, and released its memory.");
  report_unvisited(place, target, "The object has moved or been overwritten, and this still holds its old address.");
}

void CollectionVerifier::check_weak(const ShadowGraph::WeakEdge& edge) {
  const Address now = graph_.read(edge);
  const Node* target = graph_.find(edge.target);
  if (target && now == Address::null)
    report(kWronglyCleared, edge.place, *target,
           "The weak slot was cleared, though the object is strongly reachable from " +
               graph_.path_to(target->first_held_in));
  if (target ? now == target->after : now == Address::null || holds_object(now, edge.target_shape)) return;
  report(kStaleSlot, edge.place, fmt::format("at {:#x}", std::uintptr_t(edge.target)),
         "This weak slot was neither updated nor cleared. Was its holder scanned where it stays?");
}

void CollectionVerifier::report_unvisited(Place place, const Node& target, std::string_view what) {
  if (place.holder == ShadowGraph::kNone) report(kMissedRoot, place, target, what);
  const Node& holder = graph_.node(place.holder);
  if (!is_whole_ && holder.has_survived_before && !holder.was_scanned && !holder.was_forwarded) {
    const std::uintptr_t slot = std::uintptr_t(holder.before) + std::size_t{place.word} * 8;
    if (std::ranges::none_of(dirty_cards_, [&](Span card) { return card.contains(slot); }))
      report(kMissingCard, place, target, fmt::format("{} The slot is in an old object.", what));
    report(kUnscannedSlot, place, target, fmt::format("{} The slot is in an old object, under a dirty card.", what));
  }
  const bool was_scanned = holder.was_scanned || std::ranges::count(scanned_, holder.after) > 0;
  report(was_scanned && target.was_called_live ? kStaleSlot : kUnscannedSlot, place, target, what);
}

void CollectionVerifier::allocated(Span span) {
  if (survivors_.marked_bytes(span) == 0) return;
  for (const Node& node : graph_.nodes()) {
    if (std::uintptr_t(node.after) < span.end && std::uintptr_t(node.after) + node.size > span.start)
      report(kFreedLiveObject, node.first_held_in, node,
             fmt::format("After that collection, allocate handed out {:#x} to {:#x}, where the object is.", span.start,
                         span.end));
  }
}

void CollectionVerifier::report(const Lesson& lesson, Place place, const Node& target, std::string_view what) {
  report(lesson, place,
         fmt::format("a {} of {} bytes, at {:#x} before the collection", graph_.class_of(target), target.size,
                     std::uintptr_t(target.before)),
         what);
}

void CollectionVerifier::report(const Lesson& lesson, Place place, std::string_view object, std::string_view what) {
  support::give_up(
      fmt::format("the collector broke a rule in GC({}), a {} collection: {}\n"
                  "  rule:   {}\n  found:  {}\n  object: {}\n  slot:   {}\n  path:   {}",
                  collection_, is_whole_ ? "whole" : "partial", lesson.name, lesson.rule, what, object,
                  graph_.describe(place), graph_.path_to(place)));
}

}  // namespace gc
