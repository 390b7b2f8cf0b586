/// What a marking does with weak slots: leaves them unfollowed, and notes those whose objects are still unmarked.
///
/// Threads: one worker each.
#pragma once

#include <utility>

#include "gc/collectors/concurrent/references/references.h"
#include "gc/collectors/concurrent/tracing/follower.h"

namespace gc::concurrent {

template <Generation kGeneration>
class Discoverer {
public:
  /// Unless it `discovers`, it follows weak slots like any other.
  Discoverer(Follower<kGeneration>& follower, References& references, bool discovers)
      : follower_(follower),
        references_(references),
        discovers_(discovers),
        tools_(references.tools()),
        discoveries_(references.borrow()) {}
  ~Discoverer() {
    hand_in_references();
    references_.give_back(discoveries_, tools_);
  }
  Discoverer(const Discoverer&) = delete;

  [[gnu::noinline]] void scan_weak_slots(Address object, const Shape& shape) {
    if (!discovers_) return for_each_tagged_slot(object, shape, [&](Slot& slot) { follower_.follow(slot); });
    for (const std::uint32_t offset : shape.weak_slots) {
      Slot& field = slot_at(object, offset);
      if (const Address target = leave_unmarked(field); target != Address::null) discover_field(field, target);
    }
    if (shape.is_reference()) scan_referent(object, shape);
  }

  /// For a remembered slot that holds a young object. False if the caller should mark that.
  bool takes_care_of(Slot& slot, Address object) {
    if (!discovers_ || strength_in(slot.bits.load(std::memory_order_relaxed)) != Strength::weak_field) return false;
    if (follower_.marks.was_missed(object, kGeneration)) discover_field(slot, object);
    return true;
  }

private:
  /// The object in a weak slot, if its fate is this marking's to decide and is still open.
  Address leave_unmarked(Slot& slot) {
    const Address object = follower_.heal(slot);
    if (object == Address::null) return object;
    const Label label = follower_.pages.page_of(object).label();
    if (label.generation == kGeneration)
      return follower_.marks.is_collecting(label) && !follower_.marks.is_marked(object) ? object : Address::null;
    // A young holder is a root of old marking. It ages, so it cannot keep the object alive for ever.
    follower_.mark(object, label);
    return Address::null;
  }

  void discover_field(Slot& field, Address object) {
    discoveries_.fields.push({&field, object});
    ++tools_.counts[ReferenceKind::weak_field].discovered;
  }

  void scan_referent(Address reference, const Shape& shape) {
    Slot& slot = slot_at(reference, shape.special_offset);
    if (!references_.may_discover(reference, shape)) return follower_.follow(slot);
    const Address referent = leave_unmarked(slot);
    if (referent == Address::null) return;
    ++tools_.counts[kind_of(shape)].discovered;
    if (shape.kind == ShapeKind::final_reference) return discoveries_.final_references.push_back(reference);
    found_[found_count_++] = {reference, referent};
    if (found_count_ == found_.size()) hand_in_references();
  }

  void hand_in_references() {
    discoveries_.references->discover(tools_, std::span(found_).first(std::exchange(found_count_, 0)));
  }

  Follower<kGeneration>& follower_;
  References& references_;
  const bool discovers_;
  ReferenceTools tools_;
  Discoveries& discoveries_;
  /// The pipeline gets these while they are still in the cache.
  std::array<Discovery, 64> found_;
  std::size_t found_count_ = 0;
};

}  // namespace gc::concurrent
