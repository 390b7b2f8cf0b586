#include "gc/stw/weak_slots.h"

#include <utility>

namespace gc {

void WeakSlots::discover(Address object, const Shape& shape, Roots::Visit visit) {
  for (const std::uint32_t offset : shape.weak_slots) {
    if (is_null(slot_at(object, offset))) continue;
    fields_.push_back(&slot_at(object, offset));
    ++counts[ReferenceKind::weak_field].discovered;
  }
  if (!shape.is_reference() || is_null(slot_at(object, shape.special_offset))) return;
  if (!rules_.may_discover(object, shape)) return visit(edge_in(object, shape.special_offset));
  const ReferenceKind kind = kind_of(shape);
  (kind == ReferenceKind::final ? final_ : kind == ReferenceKind::phantom ? phantom_ : weak_).push_back(object);
  ++counts[kind].discovered;
}

void WeakSlots::clear_weak(IsLive is_live, Roots::Visit trace) {
  native_bytes = sizeof(Address) * (fields_.capacity() + weak_.capacity() + final_.capacity() + phantom_.capacity());
  for (Slot* slot : std::exchange(fields_, {})) {
    const Edge field(*slot, roots_.shift);
    if (field.get() == Address::null) continue;  // its object was scanned twice
    if (is_live(field.get())) {
      trace(field);
    } else {
      field.set(Address::null);
      ++counts[ReferenceKind::weak_field].cleared;
    }
  }
  clear_referents(weak_, is_live, trace);
}

void WeakSlots::clear_phantoms(IsLive is_live, Roots::Visit trace) { clear_referents(phantom_, is_live, trace); }

void WeakSlots::clear_referents(std::vector<Address>& references, IsLive is_live, Roots::Visit trace) {
  for (const Address reference : std::exchange(references, {})) {
    const Edge referent = edge_in(reference, rules_.layout->referent_offset);
    if (referent.get() == Address::null) continue;
    if (is_live(referent.get())) {
      trace(referent);
      continue;
    }
    referent.set(Address::null);
    ++counts[kind_of(header_shape(reference))].cleared;
    const Edge no_queue(*rules_.layout->null_queue, roots_.shift);
    if (edge_in(reference, rules_.layout->queue_offset).get() != no_queue.get()) notify(reference);
  }
}

void WeakSlots::revive_for_finalizers(IsLive is_live, Roots::Visit trace) {
  // All are judged first, since one may lead to another.
  for (const Address reference : final_) {
    const Edge next = edge_in(reference, rules_.layout->next_offset);
    if (next.get() != Address::null || is_live(edge_in(reference, rules_.layout->referent_offset).get())) continue;
    next.set(reference);
    notify(reference);
  }
  for (const Address reference : std::exchange(final_, {})) trace(edge_in(reference, rules_.layout->referent_offset));
}

void WeakSlots::clear_roots(IsLive is_live, Roots::Visit trace) {
  roots_.for_each_weak([&](Edge root) {
    if (is_live(root.get())) return trace(root);
    root.set(Address::null);
    has_cleared_roots = true;
  });
}

void WeakSlots::notify(Address reference) {
  roots_.pending.add(reference, rules_.layout->discovered_offset);
  ++counts[kind_of(header_shape(reference))].enqueued;
}

}  // namespace gc
