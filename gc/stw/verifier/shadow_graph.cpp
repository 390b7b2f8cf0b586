#include "gc/stw/verifier/shadow_graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "gc/object/slots.h"

namespace gc {
namespace {

/// A longer path is shown by its two ends.
constexpr std::size_t kMostSteps = 12;

std::uint32_t word_of(const Shape& shape) { return std::uint32_t(reinterpret_cast<std::uintptr_t>(&shape)); }
const Shape& shape_at(std::uint32_t word) { return *reinterpret_cast<const Shape*>(std::uintptr_t{word}); }

std::uint32_t word_in(Address object, const Slot& slot) {
  return std::uint32_t((reinterpret_cast<std::uintptr_t>(&slot) - std::uintptr_t(object)) / 8);
}

}  // namespace

template <class Visit>
void ShadowGraph::for_each_strong_slot(Address object, bool has_strong_referent, Visit visit) const {
  const Shape& shape = shape_of(object);
  const auto visit_own = [&](Slot& slot) { visit(word_in(object, slot), slot); };
  if (shape.kind == ShapeKind::reference_array) std::ranges::for_each(elements_of(object, shape), visit_own);
  for (const std::uint32_t offset : shape.strong_slots) visit_own(slot_at(object, offset));
  if (has_strong_referent) visit_own(slot_at(object, shape.special_offset));
  if (shape.keeper) visit(Place::kKeeper, *shape.keeper);
}

void ShadowGraph::take(bool is_whole, const ReferenceRules& rules, Check check) {
  for (const Node& node : nodes_) ids_[node.before] = kNone;
  nodes_.clear();
  targets_.clear();
  root_edges_.clear();
  weak_edges_.clear();
  root_names_.clear();

  const auto note_root = [&](Edge edge, bool is_slot) {
    const Place place = place_of_root();
    Slot* slot = is_slot ? reinterpret_cast<Slot*>(edge.location()) : nullptr;
    root_edges_.push_back({place, reach(place, edge.get(), rules, check), slot});
  };
  roots_.for_each_strong([&](Edge edge) { note_root(edge, roots_.holder().set != nullptr); });
  roots_.for_each_stack_keeper([&](Edge edge) { note_root(edge, true); });
  roots_.for_each_weak([&](Edge edge) {
    if (!is_whole) return note_root(edge, true);
    note_weak(place_of_root(), *reinterpret_cast<Slot*>(edge.location()), check);
  });

  for (Id id = 1; id <= nodes_.size(); ++id) {
    const Address object = node(id).before;
    const bool has_strong_referent = node(id).has_strong_referent;
    for_each_strong_slot(object, has_strong_referent, [&](std::uint32_t word, Slot& slot) {
      targets_.push_back(is_null(slot) ? kNone : reach({id, word}, Edge(slot, roots_.shift).get(), rules, check));
    });
    const Shape& shape = shape_of(object);
    for_each_tagged_slot(object, shape, [&](Slot& slot) {
      if (!is_null(slot) && !(has_strong_referent && &slot == &slot_at(object, shape.special_offset)))
        note_weak({id, word_in(object, slot)}, slot, check);
    });
  }
}

ShadowGraph::Place ShadowGraph::place_of_root() {
  if (root_names_.empty() || roots_.holder() != last_holder_) root_names_.push_back(roots_.name_of(roots_.holder()));
  last_holder_ = roots_.holder();
  return {kNone, std::uint32_t(root_names_.size() - 1)};
}

ShadowGraph::Id ShadowGraph::reach(Place place, Address object, const ReferenceRules& rules, Check check) {
  check(place, object);
  if (ids_[object] != kNone) return ids_[object];
  const Shape& shape = shape_of(object);
  nodes_.push_back({.before = object,
                    .size = size_of(object, shape),
                    .header_shape = word_of(header_shape(object)),
                    .layout_shape = word_of(shape),
                    .checksum = checksum_of(object),
                    .first_held_in = place,
                    .has_strong_referent = shape.is_reference() && !rules.may_discover(object, shape)});
  return ids_[object] = Id(nodes_.size());
}

void ShadowGraph::note_weak(Place place, Slot& slot, Check check) {
  const Address target = Edge(slot, roots_.shift).get();
  check(place, target);
  weak_edges_.push_back({place, place.holder == kNone ? &slot : nullptr, target, word_of(header_shape(target))});
}

void ShadowGraph::compare(support::FunctionRef<void(Place, Node&, Address)> visit) {
  // References that this collection has made pending come after all the roots that were there before.
  std::vector<Address> unslotted;
  roots_.for_each_strong([&](Edge edge) {
    if (!roots_.holder().set) unslotted.push_back(edge.get());
  });
  std::size_t next = 0;
  for (const auto& [place, target, slot] : root_edges_) {
    const Address now = slot                      ? Edge(*slot, roots_.shift).get()
                        : next < unslotted.size() ? unslotted[next++]
                                                  : Address::null;
    visit(place, node(target), now);
  }

  next = 0;
  for (Id id = 1; id <= nodes_.size(); ++id) {
    for_each_strong_slot(node(id).after, node(id).has_strong_referent, [&](std::uint32_t word, Slot& slot) {
      if (const Id target = targets_[next++]; target != kNone)
        visit({id, word}, node(target), Edge(slot, roots_.shift).get());
    });
  }
}

Address ShadowGraph::read(const WeakEdge& edge) const {
  Slot& slot = edge.root ? *edge.root : slot_at(nodes_[edge.place.holder - 1].after, std::size_t{edge.place.word} * 8);
  return Edge(slot, roots_.shift).get();
}

std::uint32_t ShadowGraph::checksum_of(Address object) {
  const auto mixed = [&](std::size_t offset) { return field_at<std::uint64_t>(object, offset) * (2 * offset + 1); };
  const Shape& shape = shape_of(object);
  const bool is_all_slots = shape.kind == ShapeKind::reference_array;
  const std::size_t end = is_all_slots ? shape.fixed_size : size_of(object, shape);
  std::uint64_t sum = 0;
  for (std::size_t offset = 0; offset < end; offset += 8) sum += mixed(offset);
  if (!is_all_slots)
    for_each_slot(object, shape, [&](Slot& slot) { sum -= mixed(std::size_t{word_in(object, slot)} * 8); });
  return std::uint32_t(sum * 0x9e3779b97f4a7c15 >> 32);  // Fibonacci hashing, so that every bit counts
}

std::string ShadowGraph::class_of(const Node& node) const { return binding_.name_of(shape_at(node.header_shape)); }

std::string ShadowGraph::describe(Place place) const {
  if (place.holder == kNone) return root_names_[place.word];
  const Node& holder = nodes_[place.holder - 1];
  if (place.word == Place::kKeeper) return "the class of a " + class_of(holder);
  const Shape& layout = shape_at(holder.layout_shape);
  const std::size_t offset = std::size_t{place.word} * 8;
  if (layout.is_array()) return fmt::format("element {} of a {}", (offset - layout.fixed_size) / 8, class_of(holder));
  return binding_.name_of_field(shape_at(holder.header_shape), layout, offset);
}

std::string ShadowGraph::path_to(Place place) const {
  std::vector<Place> steps{place};
  while (steps.back().holder != kNone) steps.push_back(nodes_[steps.back().holder - 1].first_held_in);
  std::ranges::reverse(steps);

  std::string path = describe(steps[0]);
  for (std::size_t i = 1; i < steps.size(); ++i) {
    if (steps.size() > kMostSteps && i == kMostSteps / 2) {
      path += fmt::format("\n          ... {} more steps", steps.size() - kMostSteps);
      i += steps.size() - kMostSteps;
    }
    path += "\n          -> " + describe(steps[i]);
  }
  return path;
}

}  // namespace gc
