#include "gc/parts/library_view.h"

#include <limits>

#include "gc/object/slots.h"
#include "support/os_cpu.h"

namespace gc {

bool ReferenceRules::may_discover(Address reference, const Shape& shape) const {
  // A reference with no queue at all is still being constructed.
  if (!layout || is_null(slot_at(reference, layout->queue_offset))) return false;
  switch (shape.kind) {
    case ShapeKind::soft_reference:
      return field_at<std::atomic<std::int64_t>>(reference, layout->timestamp_offset).load(std::memory_order_relaxed) <
             soft_cutoff_ms;
    case ShapeKind::final_reference:
      // Once `next` is set the finalizer is due, and the referent must last until it has run.
      return is_null(slot_at(reference, layout->next_offset));
    default: return true;
  }
}

void LibraryView::enable(const ReferenceLayout& layout) {
  const std::lock_guard lock(mutex_);
  rules_.layout = layout;
}

ReferenceRules LibraryView::rules(bool clear_all_soft) const {
  const std::lock_guard lock(mutex_);
  return {rules_.layout, clear_all_soft ? std::numeric_limits<std::int64_t>::max() : rules_.soft_cutoff_ms};
}

void LibraryView::advance_soft_clock(std::size_t used, support::FunctionRef<Address(Slot&)> read) {
  const std::optional<ReferenceLayout> layout = rules(false).layout;
  if (!layout) return;
  const std::int64_t now_ms = support::monotonic_nanoseconds() / 1'000'000;
  // Relaxed: a reference that is stamped with an older reading is only cleared a little sooner.
  field_at<std::atomic<std::int64_t>>(read(*layout->clock_holder), layout->clock_offset)
      .store(now_ms, std::memory_order_relaxed);

  const support::Bytes free = settings_.heap.max_heap - support::Bytes{used};
  const std::lock_guard lock(mutex_);
  rules_.soft_cutoff_ms = now_ms - std::int64_t(free.in_mib()) * settings_.soft_reference_ms_per_mib;
}

}  // namespace gc
