/// Finding the reference slots of an object.
#pragma once

#include <algorithm>
#include <span>

#include "gc/object/shape.h"

namespace gc {

inline Slot& slot_at(Address object, std::size_t offset) { return field_at<Slot>(object, offset); }

inline std::span<Slot> elements_of(Address array, const Shape& shape) {
  return {&slot_at(array, shape.fixed_size), array_length(array)};
}

/// Visits the `@weak` fields and the referent.
template <class Visit>
void for_each_tagged_slot(Address object, const Shape& shape, Visit&& visit) {
  for (const std::uint32_t offset : shape.weak_slots) visit(slot_at(object, offset));
  if (shape.is_reference()) visit(slot_at(object, shape.special_offset));
}

/// Visits slots of every strength.
template <class Visit>
void for_each_slot(Address object, const Shape& shape, Visit&& visit) {
  if (shape.kind == ShapeKind::reference_array) {
    for (Slot& slot : elements_of(object, shape)) visit(slot);
    return;
  }
  for (const std::uint32_t offset : shape.strong_slots) visit(slot_at(object, offset));
  for_each_tagged_slot(object, shape, visit);
}

/// Likewise, but only those that lie in `part`.
template <class Visit>
void for_each_slot_within(Address object, Span part, Visit&& visit) {
  const Shape& shape = shape_of(object);
  if (shape.kind != ShapeKind::reference_array) {
    return for_each_slot(object, shape, [&](Slot& slot) {
      if (part.contains(reinterpret_cast<std::uintptr_t>(&slot))) visit(slot);
    });
  }
  const std::uintptr_t end = std::min(part.end, extent_of(object).end);
  for (auto at = std::max(part.start, std::uintptr_t(object) + shape.fixed_size); at < end; at += sizeof(Slot))
    visit(*reinterpret_cast<Slot*>(at));
}

}  // namespace gc
