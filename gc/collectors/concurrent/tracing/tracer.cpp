#include "gc/collectors/concurrent/tracing/tracer.h"

#include <utility>

#include "gc/object/slots.h"

namespace gc::concurrent {
namespace {

/// Slots whose side tables are fetched together. Cache misses overlap only while no atomic update comes between them.
constexpr std::size_t kPrefetchBatch = 64;
/// Between looks at the clock and at the other workers. Takes some tens of microseconds.
constexpr std::size_t kSlotsPerStep = 2048;
/// Long arrays are scanned in slices, which bounds the stack and lets workers share them.
constexpr std::size_t kSliceLength = 512;

/// Most small objects straddle two cache lines.
void prefetch_object(std::uintptr_t start) {
  __builtin_prefetch(reinterpret_cast<const void*>(start));
  __builtin_prefetch(reinterpret_cast<const void*>(start + 40));
}

}  // namespace

template <Generation kGeneration>
void Tracer<kGeneration>::drain(support::FunctionRef<bool()> should_stop) {
  Worklist& work = follower_.work;
  while (work.refill()) {
    are_objects_watched() ? scan_one_watched() : scan_some();
    if (should_stop()) return work.leave();
    work.share_if_wanted();
  }
}

/// The mark loop. An object waits in one line while it is fetched, and what it holds in another while its mark bit is.
template <Generation kGeneration>
void Tracer<kGeneration>::scan_some() {
  MarkStack& stack = follower_.work.stack;
  DelayLine<MarkEntry, kPrefetchDepth> to_scan;
  Candidates to_mark;
  std::size_t slots = 0;
  while (true) {
    while (!to_scan.is_full() && slots < kSlotsPerStep && !stack.empty()) {
      const MarkEntry entry = stack.back();
      stack.pop_back();
      prefetch_object(is_slice(entry) ? reinterpret_cast<std::uintptr_t>(slice_in(entry).data()) : entry);
      slots += is_slice(entry) ? kSliceLength : 4;
      to_scan.push(entry);
    }
    if (!to_scan.is_empty()) {
      scan(to_scan.pop(), to_mark);
    } else if (!to_mark.is_empty()) {
      mark_oldest(to_mark);
    } else {
      return;
    }
  }
}

/// Without the two lines, so that one object is done before the next begins.
template <Generation kGeneration>
void Tracer<kGeneration>::scan_one_watched() {
  const MarkEntry entry = follower_.work.stack.back();
  follower_.work.stack.pop_back();
  const bool is_object = !is_slice(entry) && (entry & kDutyTag) == 0;
  const Address object{entry & ~kFinalizableTag};
  if (is_object) watcher->scanning(object);
  {
    const bool is_revived = is_object && MarkEntry(object) != entry;
    WatchedSlots slots = watch(is_revived ? Watcher::Source::finalizer : Watcher::Source::object);
    const auto add = [&](Slot& slot) { slots.add(slot); };
    if (is_slice(entry)) std::ranges::for_each(slice_in(entry), add);
    if (is_object) for_each_slot(object, shape_of(object), add);
    Candidates to_mark;
    scan(entry, to_mark);
    while (!to_mark.is_empty()) mark_oldest(to_mark);
  }
  if (is_object) watcher->scanned(object);
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan(MarkEntry entry, Candidates& to_mark) {
  if (is_slice(entry)) [[unlikely]]
    return scan_array(slice_in(entry));
  if (kGeneration == Generation::old && (entry & kFinalizableTag) != 0) [[unlikely]]
    return scan_finalizable(Address{entry ^ kFinalizableTag});
  if ((entry & kDutyTag) != 0) [[unlikely]]
    return follower_.work.add_duty(entry);
  const Address object{entry};
  follower_.work.now_scanning(object);
  const Shape& shape = shape_of(object);
  live_.add(object, size_of(object, shape));
  if (shape.keeper && shape.keeper != last_keeper_) [[unlikely]]
    follow_keeper(*shape.keeper);
  if (shape.kind == ShapeKind::reference_array) return scan_array(elements_of(object, shape));
  for (const std::uint32_t offset : shape.strong_slots) follow_soon(slot_at(object, offset), to_mark);
  if (shape.has_tagged_slots()) [[unlikely]]
    discoverer_.scan_weak_slots(object, shape);
}

template <Generation kGeneration>
void Tracer<kGeneration>::follow_soon(Slot& slot, Candidates& to_mark) {
  const Address object = follower_.heal(slot);
  if (object == Address::null) return;
  const Label label = follower_.pages.page_of(object).label();
  if (label.generation != kGeneration) return follower_.mark(object, label);
  if (!follower_.marks.is_collecting(label)) return;
  follower_.marks.prefetch(object);
  follower_.work.prefetch_for(object);
  if (to_mark.is_full()) mark_oldest(to_mark);
  to_mark.push(object);
}

template <Generation kGeneration>
void Tracer<kGeneration>::mark_oldest(Candidates& to_mark) {
  if (const Address object = to_mark.pop(); follower_.marks.mark(object)) follower_.work.add(object);
}

template <Generation kGeneration>
void Tracer<kGeneration>::follow_keeper(Slot& keeper) {
  last_keeper_ = &keeper;
  follower_.follow(keeper);
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_array(std::span<Slot> elements) {
  for (; elements.size() > kSliceLength; elements = elements.first(elements.size() - kSliceLength))
    follower_.work.stack.push_back(slice_entry(elements.last(kSliceLength)));
  while (!elements.empty()) {
    const std::span<Slot> batch = elements.first(std::min(elements.size(), kPrefetchBatch));
    for (const Slot& slot : batch) follower_.prefetch_for(slot);
    for (Slot& slot : batch) follower_.follow(slot);
    elements = elements.subspan(batch.size());
  }
}

/// Follows weak slots too, and discovers nothing: a reference that is itself unreachable is never enqueued. If the
/// object turns out to be live after all, it is scanned again. Its size is counted when the marks are merged.
template <Generation kGeneration>
void Tracer<kGeneration>::scan_finalizable(Address object) {
  follower_.pages.page_of(object).has_finalizable.store(true, std::memory_order_relaxed);
  const auto follow_finalizable = [&](Slot& slot) {
    if (const Address target = follower_.heal(slot);
        target != Address::null && follower_.marks.mark_finalizable(target))
      follower_.work.stack.push_back(finalizable_entry(target));
  };
  const Shape& shape = shape_of(object);
  if (shape.keeper) follow_finalizable(*shape.keeper);
  for_each_slot(object, shape, follow_finalizable);
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_roots(RootTable::Block& block) {
  WatchedSlots watched = watch(Watcher::Source::root);
  if (are_objects_watched())
    for (Slot& slot : block.slots) watched.add(slot);
  for (Slot& slot : block.slots) {
    if (slot.bits.load(std::memory_order_relaxed) == 0) continue;  // unused, and best left so
    const Address object = follower_.heal(slot);
    if (object == Address::null) continue;
    const Label label = follower_.pages.page_of(object).label();
    if (!block.set.is_weak || label.generation == Generation::young) follower_.mark(object, label);
  }
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_remembered(Page& granule) {
  std::array<Slot*, kPrefetchBatch> batch;
  std::size_t count = 0;
  const auto scan_batch = [&] {
    const std::span<Slot*> slots(batch.data(), std::exchange(count, 0));
    WatchedSlots watched = watch(Watcher::Source::remembered);
    if (are_objects_watched())
      for (Slot* slot : slots) watched.add(*slot);
    for (const Slot* slot : slots) follower_.prefetch_for(*slot);
    for (Slot* slot : slots) scan_remembered_slot(*slot);
  };
  remembered_.drain(granule, [&](Slot& slot) {
    __builtin_prefetch(&slot);
    batch[count++] = &slot;
    if (count == batch.size()) scan_batch();
  });
  scan_batch();
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_remembered_slot(Slot& slot) {
  const Address object = follower_.heal(slot);
  if (object == Address::null) return;
  // An old object is left alone: the holder may be dead.
  if (const Label label = follower_.pages.page_of(object).label(); label.generation == Generation::young) {
    remembered_.remember(slot);
    if (!discoverer_.takes_care_of(slot, object)) follower_.mark(object, label);
  }
}

template class Tracer<Generation::young>;
template class Tracer<Generation::old>;

}  // namespace gc::concurrent
