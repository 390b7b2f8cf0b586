#include "gc/trace/tracer.h"

#include <utility>

#include "gc/collector.h"
#include "gc/slots.h"

namespace gc {
namespace {

/// Slots whose side tables are fetched together. Cache misses overlap only while no atomic update comes between them.
constexpr std::size_t kPrefetchBatch = 64;
/// Between looks at the clock and at the other workers. Takes some tens of microseconds.
constexpr std::size_t kSlotsPerStep = 2048;

/// Taking a page's postponed objects reads all of its bits, which costs about as much as scanning this many.
constexpr std::size_t kWorthPostponing = 64;
/// A shallower stack means a list or a small graph, in which too few objects would gather.
constexpr std::size_t kDeepStack = 256;

std::size_t deep_stack_for(const Settings& settings) {
  if (!settings.mark_by_page) return SIZE_MAX;
  return settings.stress ? 0 : kDeepStack;
}

/// Long arrays are scanned in slices, which bounds the stack and lets workers share them.
constexpr std::size_t kSliceLength = 512;

/// Most small objects straddle two cache lines.
void prefetch_object(std::uintptr_t start) {
  __builtin_prefetch(reinterpret_cast<const void*>(start));
  __builtin_prefetch(reinterpret_cast<const void*>(start + 40));
}

}  // namespace

template <Generation kGeneration>
Tracer<kGeneration>::Tracer(Collector& collector)
    : palette_(collector.palette),
      pages_(collector.pages),
      marks_(collector.marks),
      postponed_(collector.postponed),
      queue_(collector.marks.queue(kGeneration)),
      relocator_(collector.relocator),
      remembered_(collector.remembered),
      references_(collector.references(kGeneration)),
      discovers_(kGeneration == Generation::old || collector.settings.clear_weak_in_young),
      deep_stack_(deep_stack_for(collector.settings)),
      tools_(references_.tools()),
      discoveries_(references_.borrow()) {
  queue_.join();
}

/// The object in a slot, or null if there is nothing to follow.
template <Generation kGeneration>
Address Tracer<kGeneration>::heal(Slot& slot) {
  // Acquire pairs with a mutator's store, and so shows us the label of the page that it points at.
  const std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  if constexpr (kGeneration == Generation::young) {
    // Stored since marking began: the barrier has done our work.
    if (palette_.is_store_good(bits)) return Address::null;
    // Even a null is rewritten. Two flips on, a logged slot would look logged again; and zero passes every barrier,
    // which will not do once the object is old.
    const Address object = relocator_.resolve(bits);
    if (const std::uint64_t healed = palette_.healed(object, bits); healed != bits) try_heal(slot, bits, healed);
    return object;
  } else {
    // The remembered set takes care of slots that need a young table.
    const Address object = relocator_.resolve(bits);
    if (object != Address::null && palette_.is_old_stale(bits)) try_heal(slot, bits, palette_.healed(object, bits));
    return object;
  }
}

template <Generation kGeneration>
void Tracer<kGeneration>::mark(Address object, Label label) {
  if (!marks_.is_collecting(label) || !marks_.mark(object)) return;
  label.generation == kGeneration ? push_or_postpone(object) : stacks_[label.generation].push_back(MarkEntry(object));
}

template <Generation kGeneration>
void Tracer<kGeneration>::push_or_postpone(Address object) {
  if (!postpones_ || (std::uintptr_t(object) ^ here_) < kPageSize) {
    stacks_[kGeneration].push_back(MarkEntry(object));
  } else if (postponed_.add(object)) {
    duties_.push_back(&pages_.page_of(object));
  }
}

template <Generation kGeneration>
bool Tracer<kGeneration>::take_postponed() {
  if (duties_.empty()) return false;
  MarkStack& stack = stacks_[kGeneration];
  postponed_.take(*duties_.front(), [&](std::uintptr_t object) { stack.push_back(object); });
  duties_.pop_front();
  postpones_ = stack.size() >= kWorthPostponing;
  return true;
}

template <Generation kGeneration>
void Tracer<kGeneration>::follow(Slot& slot) {
  if (const Address object = heal(slot); object != Address::null) mark(object, pages_.page_of(object).label());
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_roots(RootTable::Block& block) {
  for (Slot& slot : block.slots) {
    const Address object = heal(slot);
    if (object == Address::null) continue;
    const Label label = pages_.page_of(object).label();
    if (!block.is_weak || label.generation == Generation::young) mark(object, label);
  }
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_remembered(Page& granule) {
  std::array<Slot*, kPrefetchBatch> batch;
  std::size_t count = 0;
  const auto scan_batch = [&] {
    const std::span<Slot*> slots(batch.data(), std::exchange(count, 0));
    for (const Slot* slot : slots) prefetch_for(*slot);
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
  const Address object = heal(slot);
  if (object == Address::null) return;
  // An old object is left alone: the holder may be dead.
  if (const Label label = pages_.page_of(object).label(); label.generation == Generation::young) {
    remembered_.remember(slot);
    if (discovers_ && strength_in(slot.bits.load(std::memory_order_relaxed)) == Strength::weak_field) {
      if (marks_.was_missed(object, kGeneration)) discover_field(slot, object);
    } else {
      mark(object, label);
    }
  }
}

/// Asks for the forwarding entry or the mark bit that following a slot will need.
template <Generation kGeneration>
void Tracer<kGeneration>::prefetch_for(const Slot& slot) const {
  const std::uint64_t bits = slot.bits.load(std::memory_order_relaxed);  // only a hint
  if (address_in(bits) == Address::null) return;
  if (const Forwarding* table = relocator_.table_for(bits)) {
    table->prefetch(address_in(bits));
  } else {
    marks_.prefetch(address_in(bits));
    if (postpones_) postponed_.prefetch(address_in(bits));
  }
}

template <Generation kGeneration>
void Tracer<kGeneration>::drain(support::FunctionRef<bool()> should_stop) {
  MarkStack& stack = stacks_[kGeneration];
  while (!stack.empty() || take_postponed() || queue_.take(stack)) {
    postpones_ |= stack.size() > deep_stack_;
    scan_some();
    if (should_stop()) {
      move_duties(duties_.size(), stack);
      queue_.leave(stack);
      break;
    }
    if (queue_.is_wanted()) share_work();
  }
  marks_.flush(stacks_);
  hand_in_references();
  references_.give_back(discoveries_, tools_);
  for (Tally& tally : tallies_) flush(tally);
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_some() {
  MarkStack& stack = stacks_[kGeneration];
  DelayLine<MarkEntry, kPrefetchDepth> to_scan;
  Candidates to_mark;
  std::size_t work = 0;
  while (true) {
    while (!to_scan.is_full() && work < kSlotsPerStep && !stack.empty()) {
      const MarkEntry entry = stack.back();
      stack.pop_back();
      prefetch_object(is_slice(entry) ? reinterpret_cast<std::uintptr_t>(slice_in(entry).data()) : entry);
      work += is_slice(entry) ? kSliceLength : 4;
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

/// In a large heap a mark bit is as likely to miss the cache as its object is.
template <Generation kGeneration>
void Tracer<kGeneration>::follow_soon(Slot& slot, Candidates& to_mark) {
  const Address object = heal(slot);
  if (object == Address::null) return;
  const Label label = pages_.page_of(object).label();
  if (label.generation != kGeneration) return mark(object, label);
  if (!marks_.is_collecting(label)) return;
  marks_.prefetch(object);
  if (postpones_) postponed_.prefetch(object);
  if (to_mark.is_full()) mark_oldest(to_mark);
  to_mark.push(object);
}

template <Generation kGeneration>
void Tracer<kGeneration>::mark_oldest(Candidates& to_mark) {
  if (const Address object = to_mark.pop(); marks_.mark(object)) push_or_postpone(object);
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan(MarkEntry entry, Candidates& to_mark) {
  if (is_slice(entry)) [[unlikely]]
    return scan_array(slice_in(entry));
  if (kGeneration == Generation::old && (entry & kFinalizableTag) != 0) [[unlikely]]
    return scan_finalizable(Address{entry ^ kFinalizableTag});
  if ((entry & kDutyTag) != 0) [[unlikely]]
    return duties_.push_back(&pages_.granule_at(entry));
  here_ = entry;
  const Address object{entry};
  const Shape& shape = shape_of(object);
  count_live(object, size_of(object, shape));
  if (shape.keeper && shape.keeper != last_keeper_) [[unlikely]]
    follow_keeper(*shape.keeper);
  if (shape.kind == ShapeKind::reference_array) return scan_array(elements_of(object, shape));
  for (const std::uint32_t offset : shape.strong_slots) follow_soon(slot_at(object, offset), to_mark);
  if (shape.has_tagged_slots()) [[unlikely]]
    scan_weak_slots(object, shape);
}

template <Generation kGeneration>
void Tracer<kGeneration>::follow_keeper(Slot& keeper) {
  last_keeper_ = &keeper;
  follow(keeper);
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_array(std::span<Slot> elements) {
  for (; elements.size() > kSliceLength; elements = elements.first(elements.size() - kSliceLength))
    stacks_[kGeneration].push_back(slice_entry(elements.last(kSliceLength)));
  while (!elements.empty()) {
    const std::span<Slot> batch = elements.first(std::min(elements.size(), kPrefetchBatch));
    for (const Slot& slot : batch) prefetch_for(slot);
    for (Slot& slot : batch) follow(slot);
    elements = elements.subspan(batch.size());
  }
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_weak_slots(Address object, const Shape& shape) {
  if (!discovers_) return for_each_tagged_slot(object, shape, [&](Slot& slot) { follow(slot); });
  for (const std::uint32_t offset : shape.weak_slots) {
    Slot& field = slot_at(object, offset);
    if (const Address target = leave_unmarked(field); target != Address::null) discover_field(field, target);
  }
  if (shape.is_reference()) scan_referent(object, shape);
}

/// The object in a weak slot, if its fate is this marking's to decide and is still open.
template <Generation kGeneration>
Address Tracer<kGeneration>::leave_unmarked(Slot& slot) {
  const Address object = heal(slot);
  if (object == Address::null) return object;
  const Label label = pages_.page_of(object).label();
  if (label.generation == kGeneration)
    return marks_.is_collecting(label) && !marks_.is_marked(object) ? object : Address::null;
  // A young holder is a root of old marking. It ages, so it cannot keep the object alive for ever.
  mark(object, label);
  return Address::null;
}

template <Generation kGeneration>
void Tracer<kGeneration>::discover_field(Slot& field, Address object) {
  discoveries_.fields.push({&field, object});
  ++tools_.counts[ReferenceKind::weak_field].discovered;
}

template <Generation kGeneration>
void Tracer<kGeneration>::scan_referent(Address reference, const Shape& shape) {
  Slot& slot = slot_at(reference, shape.special_offset);
  if (!references_.may_discover(reference, shape)) return follow(slot);
  const Address referent = leave_unmarked(slot);
  if (referent == Address::null) return;
  ++tools_.counts[kind_of(shape)].discovered;
  if (shape.kind == ShapeKind::final_reference) return discoveries_.final_references.push_back(reference);
  found_[found_count_++] = {reference, referent};
  if (found_count_ == found_.size()) hand_in_references();
}

template <Generation kGeneration>
void Tracer<kGeneration>::hand_in_references() {
  discoveries_.references->discover(tools_, std::span(found_).first(std::exchange(found_count_, 0)));
}

/// Follows weak slots too, and discovers nothing: a reference that is itself unreachable is never enqueued. If the
/// object turns out to be live after all, it is scanned again. Its size is counted when the marks are merged.
template <Generation kGeneration>
void Tracer<kGeneration>::scan_finalizable(Address object) {
  pages_.page_of(object).has_finalizable.store(true, std::memory_order_relaxed);
  const auto follow_finalizable = [&](Slot& slot) {
    if (const Address target = heal(slot); target != Address::null && marks_.mark_finalizable(target))
      stacks_[kGeneration].push_back(finalizable_entry(target));
  };
  const Shape& shape = shape_of(object);
  if (shape.keeper) follow_finalizable(*shape.keeper);
  for_each_slot(object, shape, follow_finalizable);
}

template <Generation kGeneration>
void Tracer<kGeneration>::count_live(Address object, std::size_t size) {
  Page& page = pages_.page_of(object);
  Tally& tally = tallies_[(std::uintptr_t(object) >> kPageShift) % tallies_.size()];
  if (tally.page != &page) [[unlikely]] {
    flush(tally);
    tally.page = &page;
  }
  tally.bytes += size;
  ++tally.objects;
}

template <Generation kGeneration>
void Tracer<kGeneration>::flush(Tally& tally) {
  if (!tally.page) return;
  // Relaxed: the totals are read after the workers have finished.
  tally.page->live_bytes.fetch_add(tally.bytes, std::memory_order_relaxed);
  tally.page->live_objects.fetch_add(tally.objects, std::memory_order_relaxed);
  tally = {};
}

/// Gives away half of the duties, or else the bottom half of the stack, which tends to lead to the most work.
template <Generation kGeneration>
void Tracer<kGeneration>::share_work() {
  MarkStack half;
  move_duties(duties_.size() / 2, half);
  if (half.empty()) {
    MarkStack& stack = stacks_[kGeneration];
    const auto middle = stack.begin() + std::ptrdiff_t(stack.size() / 2);
    half.assign(stack.begin(), middle);
    stack.erase(stack.begin(), middle);
  }
  queue_.publish(half);
}

template <Generation kGeneration>
void Tracer<kGeneration>::move_duties(std::size_t count, MarkStack& stack) {
  for (; count > 0; --count, duties_.pop_back()) stack.push_back(duties_.back()->start | kDutyTag);
}

template class Tracer<Generation::young>;
template class Tracer<Generation::old>;

}  // namespace gc
