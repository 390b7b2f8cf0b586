#include "gc/trace/references.h"

#include <limits>
#include <utility>

#include "gc/barriers.h"
#include "gc/root_set.h"
#include "gc/slots.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

constexpr std::size_t kPrefetchDistance = 16;

/// Visits pointers into the heap, each after its memory has been asked for.
template <class T, class Visit>
void for_each_prefetched(const std::vector<T>& pointers, Visit&& visit) {
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    if (i + kPrefetchDistance < pointers.size())
      __builtin_prefetch(reinterpret_cast<const void*>(pointers[i + kPrefetchDistance]), 1);
    visit(pointers[i]);
  }
}

/// A Java long that the class library also accesses.
std::atomic<std::int64_t>& long_at(Address object, std::size_t offset) {
  return field_at<std::atomic<std::int64_t>>(object, offset);
}

}  // namespace

References::References(const Settings& settings, const Palette& palette, Marks& marks, Relocator& relocator,
                       RootTable& roots)
    : soft_ms_per_mib_(settings.soft_reference_ms_per_mib),
      palette_(palette),
      marks_(marks),
      relocator_(relocator),
      roots_(roots),
      pending_(roots.add_block(false).slots[0]) {}

void References::enable(const ReferenceLayout& layout) {
  const std::lock_guard lock(mutex_);
  enabled_layout_ = layout;
  advance_soft_clock(layout);
}

void References::advance_soft_clock(const ReferenceLayout& layout) {
  soft_clock_ms_ = support::monotonic_nanoseconds() / 1'000'000;
  long_at(read(*layout.clock_holder), layout.clock_offset).store(soft_clock_ms_, std::memory_order_relaxed);
}

void References::start_discovery(bool clear_all_soft, support::Bytes free) {
  const std::lock_guard lock(mutex_);
  layout_ = enabled_layout_;
  soft_cutoff_ms_ = clear_all_soft ? std::numeric_limits<std::int64_t>::max()
                                   : soft_clock_ms_ - std::int64_t(free.in_mib()) * soft_ms_per_mib_;
}

bool References::may_discover(Address reference, const Shape& shape) const {
  if (!layout_ || shape.kind == ShapeKind::final_reference) return false;
  // Its constructor is still running.
  if (RootSet::is_cleared(slot_at(reference, layout_->queue_offset))) return false;
  return shape.kind != ShapeKind::soft_reference ||
         long_at(reference, layout_->timestamp_offset).load(std::memory_order_relaxed) < soft_cutoff_ms_;
}

void References::add(Discoveries& found) {
  if (found.size() == 0) return;
  const std::lock_guard lock(mutex_);
  counts_.discovered += found.size();
  discoveries_.push_back(std::exchange(found, {}));
}

bool References::has_discoveries() const {
  const std::lock_guard lock(mutex_);
  return !discoveries_.empty();
}

bool References::clear_some() {
  std::unique_lock lock(mutex_);
  if (discoveries_.empty()) return false;
  const Discoveries batch = std::move(discoveries_.back());
  discoveries_.pop_back();
  lock.unlock();

  Counts counts;
  Chain chain;
  const Address no_queue = layout_ ? read(*layout_->null_queue) : Address::null;
  for_each_prefetched(batch.weak_fields, [&](Slot* field) { counts.cleared += clear_if_doomed(*field); });
  for_each_prefetched(batch.references, [&](Address reference) {
    if (!clear_if_doomed(slot_at(reference, shape_of(reference).special_offset))) return;
    ++counts.cleared;
    if (read(slot_at(reference, layout_->queue_offset)) == no_queue) return;
    ++counts.enqueued;
    prepend(chain, {reference, reference});
  });

  lock.lock();
  prepend(to_notify_, chain);
  counts_.cleared += counts.cleared;
  counts_.enqueued += counts.enqueued;
  return true;
}

bool References::clear_weak_roots() {
  bool cleared_any = false;
  for (RootTable::Block* block : roots_.blocks_in_use()) {
    if (!block->is_weak) continue;
    for (Slot& slot : block->slots) cleared_any |= clear_if_doomed(slot);
  }
  return cleared_any;
}

bool References::clear_if_doomed(Slot& slot) const {
  // Acquire pairs with a mutator's store of a new value, whose page we then look at.
  std::uint64_t bits = slot.bits.load(std::memory_order_acquire);
  while (is_doomed(relocator_.resolve(bits))) {
    if (slot.bits.compare_exchange_weak(bits, palette_.healed(Address::null, bits), std::memory_order_seq_cst))
      return true;
  }
  return false;
}

/// Needs no store barrier: nothing is marking, and an old value need not be remembered.
void References::write_old_object(Slot& slot, Address value) const {
  slot.bits.store(palette_.healed(value, 0), std::memory_order_release);
}

void References::prepend(Chain& chain, Chain front) const {
  if (front.head == Address::null) return;
  write_old_object(slot_at(front.tail, layout_->discovered_offset), chain.head);
  chain = {.head = front.head, .tail = chain.head == Address::null ? front.tail : chain.tail};
}

References::Counts References::publish() {
  const std::lock_guard lock(mutex_);
  if (layout_) advance_soft_clock(*layout_);
  Chain pending{.head = read(pending_)};
  prepend(pending, std::exchange(to_notify_, {}));
  write_old_object(pending_, pending.head);
  if (has_pending()) published_.notify_all();
  return std::exchange(counts_, {});
}

bool References::has_pending() const { return !RootSet::is_cleared(pending_); }

void References::wait_for_pending() {
  std::unique_lock lock(mutex_);
  published_.wait(lock, [&] { return has_pending(); });
}

Address References::take_pending(Mutator& mutator) {
  const std::lock_guard lock(mutex_);
  return exchange(mutator, pending_, Address::null);
}

}  // namespace gc
