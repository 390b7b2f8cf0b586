#include "gc/references/library_view.h"

#include "gc/collector.h"
#include "support/os_cpu.h"

namespace gc {

void LibraryView::enable(const ReferenceLayout& layout) {
  {
    const std::lock_guard lock(mutex_);
    layout_ = layout;
  }
  advance_soft_clock();
}

std::optional<ReferenceLayout> LibraryView::layout() const {
  const std::lock_guard lock(mutex_);
  return layout_;
}

void LibraryView::advance_soft_clock() {
  const Settings& settings = collector_.settings;
  const support::Bytes free = settings.heap.max_heap - support::Bytes{collector_.allocator.usage().used};
  const std::lock_guard lock(mutex_);
  if (!layout_) return;
  const std::int64_t now_ms = support::monotonic_nanoseconds() / 1'000'000;
  const Address holder = collector_.relocator.resolve(layout_->clock_holder->bits.load(std::memory_order_acquire));
  // Relaxed: a reference that is stamped with an older reading is only cleared a little sooner.
  field_at<std::atomic<std::int64_t>>(holder, layout_->clock_offset).store(now_ms, std::memory_order_relaxed);
  soft_cutoff_ms_ = now_ms - std::int64_t(free.in_mib()) * settings.soft_reference_ms_per_mib;
}

std::int64_t LibraryView::soft_cutoff_ms() const {
  const std::lock_guard lock(mutex_);
  return soft_cutoff_ms_;
}

}  // namespace gc
