#include "vm/threads/frozen_frames.h"

#include <boost/container/small_vector.hpp>
#include <climits>

#include "vm/execution/stack_walk.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/threads/monitors.h"
#include "vm/threads/safepoints.h"

namespace vm {
namespace {

/// Passing the barrier costs about as much as thawing one frame.
constexpr int kFramesToThaw = 3;
/// An array is replaced once it has so many slots beyond twice what it needs.
constexpr std::size_t kSpareSlots = 256;

LibraryField<Object*> frozen_references{"jdk/internal/vm/Continuation", "vmreferences"};

std::span<gc::Slot> frozen_slots(Thread& active, Handle continuation) {
  auto* array = static_cast<Array*>(frozen_references.get(active, continuation));
  return array ? array->elements<gc::Slot>() : std::span<gc::Slot>();
}

Class& array_of_objects() { return *object_class.if_loaded()->array_class; }

}  // namespace

bool FrozenFrames::try_freeze(Handle continuation) {
  finish_stack_update(stack_, stack_);
  boost::container::small_vector<gc::Address, 32> found;
  const auto note = [&](gc::Address object) { found.push_back(object); };
  stack_.handles.for_each([&](Object* handle) { note(address_of(handle)); });
  const auto note_keeper = [&](gc::Slot& keeper) { note(gc::load(stack_, keeper)); };
  int frames = 0;
  for (FrameCursor cursor(stack_); visit_next_frame(cursor, note, note_keeper);) ++frames;

  std::span<gc::Slot> slots = frozen_slots(stack_, continuation);
  if (const std::size_t needed = count_ + found.size();
      slots.size() < needed || slots.size() > 2 * needed + kSpareSlots) {
    const auto length = static_cast<std::int32_t>(needed + needed / 4);
    if (Array* array = try_new_array(stack_, array_of_objects(), length)) {
      move_to(array, continuation);
      slots = array->elements<gc::Slot>();
    } else if (slots.size() < needed) {
      wanted_length_ = length;
      return false;
    }
  }
  earlier_count_ = count_;
  pauses_when_frozen_ = frames <= 2 * kFramesToThaw ? std::optional(pauses_so_far()) : std::nullopt;
  for (auto object = found.rbegin(); object != found.rend(); ++object) {
    // The fiber may never be resumed.
    if (*object != gc::Address::null) make_lock_findable(stack_, object_at(*object));
    gc::store(stack_, slots[count_++], *object);
  }
  return true;
}

void FrozenFrames::make_room(Handle continuation) {
  const HandleScope scope(stack_);
  move_to(new_array(stack_, array_of_objects(), std::exchange(wanted_length_, 0)).array(), continuation);
}

void FrozenFrames::move_to(Array* array, Handle continuation) {
  gc::copy_slots(stack_, frozen_slots(stack_, continuation).data(), array->elements<gc::Slot>().data(), count_);
  frozen_references.set(stack_, continuation, array);
}

void FrozenFrames::thaw_top(Handle continuation) {
  const std::span<gc::Slot> slots = frozen_slots(stack_, continuation);
  if (pauses_when_frozen_ == pauses_so_far()) {
    while (count_ > earlier_count_) gc::store(stack_, slots[--count_], gc::Address::null);
    return;
  }
  remove_barrier();
  stack_.handles.for_each([&](Object*& handle) { handle = object_at(take_last(stack_, slots)); });
  first_frozen_ = FrameCursor(stack_);
  thaw(stack_, slots, kFramesToThaw);
}

void* FrozenFrames::pass_barrier(Handle continuation) {
  void* destination = diverted_return_;
  diverted_frame_ = nullptr;
  thaw(stack_, frozen_slots(stack_, continuation), kFramesToThaw);
  return destination;
}

void FrozenFrames::thaw_all(Thread& active, Handle continuation) {
  if (!diverted_frame_) return;
  remove_barrier();
  thaw(active, frozen_slots(active, continuation), INT_MAX);
}

/// At least so many, if there are: only some frames can be diverted. The walk meets the same places in the same order
/// as those that froze them.
void FrozenFrames::thaw(Thread& active, std::span<gc::Slot> slots, int frames) {
  const auto restore = [&](gc::Address& address) { address = take_last(active, slots); };
  while (visit_next_frame(first_frozen_, restore, [&](gc::Slot& /*keeper*/) { take_last(active, slots); })) {
    if (--frames > 0 || !first_frozen_.passed_entry()) continue;
    diverted_frame_ = first_frozen_.passed_entry();
    diverted_return_ = std::exchange(diverted_frame_[1], reinterpret_cast<void*>(thaw_barrier));
    return;
  }
}

/// The array must not keep what the frame may drop.
gc::Address FrozenFrames::take_last(Thread& active, std::span<gc::Slot> slots) {
  gc::Slot& slot = slots[--count_];
  const gc::Address object = gc::load(active, slot);
  gc::store(active, slot, gc::Address::null);
  return object;
}

void FrozenFrames::remove_barrier() {
  if (diverted_frame_) std::exchange(diverted_frame_, nullptr)[1] = diverted_return_;
}

}  // namespace vm
