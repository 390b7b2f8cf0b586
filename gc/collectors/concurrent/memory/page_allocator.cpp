#include "gc/collectors/concurrent/memory/page_allocator.h"

#include <sys/mman.h>

#include <cstring>

namespace gc::concurrent {
namespace {

using support::Bytes;

/// Under a tenth, so that a policy which keeps 110% of recent use does not take prefaulted memory straight back.
constexpr std::size_t kPrefaultDivisor = 16;
constexpr std::size_t kMostPrefaulted = 4 * kPageSize;

void* pointer(std::uintptr_t address) { return reinterpret_cast<void*>(address); }

/// Each object with huge pages takes two of the 65,000 mappings that a process may have.
constexpr std::size_t kMostHugeObjects = 8192;

/// A huge page under a large object's last granule would make all of that granule resident.
void choose_os_pages_for_large(const Page& page, std::size_t max_heap) {
  const std::size_t huge = page.size < max_heap / kMostHugeObjects ? 0 : page.size & ~(kPageSize - 1);
  const Bytes rest = Bytes{page.size - huge}.rounded_up(Bytes{kPageSize});
  if (huge != 0) support::prefer_huge_pages(pointer(page.start), Bytes{huge});
  if (rest > Bytes{}) madvise(pointer(page.start + huge), rest.count(), MADV_NOHUGEPAGE);
}

}  // namespace

Page* PageAllocator::Zone::claim(std::size_t count) {
  while (lowest_free < is_claimed.size() && is_claimed[lowest_free]) ++lowest_free;
  std::size_t first = lowest_free;
  for (std::size_t i = first; i < is_claimed.size() && i < first + count; ++i) {
    if (is_claimed[i]) first = i + 1;
  }
  if (first + count > granules.size()) return nullptr;
  is_claimed.resize(std::max(is_claimed.size(), first + count));
  std::fill_n(is_claimed.begin() + std::ptrdiff_t(first), count, true);
  return &granules[first];
}

void PageAllocator::Zone::free(std::span<Page> run) {
  const auto first = std::size_t(run.data() - granules.data());
  std::fill_n(is_claimed.begin() + std::ptrdiff_t(first), run.size(), false);
  lowest_free = std::min(lowest_free, first);
  cached_end = std::max(cached_end, first + run.size());
}

Page* PageAllocator::Zone::highest_cached() {
  for (; cached_end > 0; --cached_end) {
    if (!is_claimed[cached_end - 1] && granules[cached_end - 1].resident != 0) return &granules[cached_end - 1];
  }
  return nullptr;
}

Page* PageAllocator::Zone::last_bare(std::size_t count) const {
  Page* bare = nullptr;
  for (std::size_t i = lowest_free; count > 0 && i < granules.size(); ++i) {
    if (i < is_claimed.size() && is_claimed[i]) continue;
    --count;
    if (granules[i].resident == 0) bare = &granules[i];
  }
  return bare;
}

PageAllocator::PageAllocator(PageTable& pages, const Settings& settings, std::function<void(const Page&)> on_stripped)
    : pages_(pages),
      min_size_(settings.heap.min_heap.count()),
      max_size_(settings.heap.max_heap.count()),
      pretouch_(settings.pretouch),
      on_stripped_(std::move(on_stripped)),
      small_{.granules = pages.small_zone()},
      large_{.granules = pages.large_zone()},
      usage_{.committed = settings.heap.initial_heap.count()} {
  support::prefer_huge_pages(pointer(pages.start()), settings.heap.max_heap);
  if (!pretouch_) return;
  if (usage_.committed > 0 && !pages.open_through(small_.granules[(usage_.committed >> kPageShift) - 1]))
    support::give_up_reserving(settings.heap.initial_heap);
  support::pretouch_memory(pointer(pages.start()), settings.heap.initial_heap);
  small_.cached_end = usage_.committed >> kPageShift;
  small_.is_claimed.resize(small_.cached_end);
  for (Page& granule : small_.granules.first(small_.cached_end)) set_resident(granule, kPageSize);
}

Page* PageAllocator::claim_small() {
  Page* page = claim(small_, kPageSize);
  if (page && pretouch_ && page->dirty == 0) support::pretouch_memory(pointer(page->start), Bytes{kPageSize});
  return page;
}

Page* PageAllocator::claim_large(std::size_t size) {
  Page* page = claim(large_, Bytes{size}.rounded_up(support::kOsPageSize).count());
  if (!page) return nullptr;
  choose_os_pages_for_large(*page, max_size_);
  if (pretouch_) support::pretouch_memory(pointer(page->start), Bytes{page->size});
  return page;
}

Page* PageAllocator::claim(Zone& zone, std::size_t size) {
  const std::lock_guard lock(mutex_);
  if (usage_.used + size > max_size_) return nullptr;
  const std::size_t count = (size + kPageSize - 1) >> kPageShift;
  Page* page = zone.claim(count);
  if (!page) return nullptr;
  if (!pages_.open_through(page[count - 1])) {
    zone.free({page, count});
    return nullptr;
  }
  page->is_large = &zone == &large_;
  page->start = pages_.start_of(*page);
  page->size = size;
  page->top.store(0, std::memory_order_relaxed);

  std::size_t left = size;
  for (Page& granule : PageTable::granules_of(*page)) {
    const std::size_t share = std::min(left, kPageSize);
    granule.dirty = std::min(granule.resident, std::uint32_t(share));
    set_resident(granule, share);
    left -= share;
  }

  usage_.used += size;
  usage_.peak_used = std::max(usage_.peak_used, usage_.used);
  usage_.committed = std::max(usage_.committed, Bytes{usage_.used}.rounded_up(Bytes{kPageSize}).count());
  // What this zone has cached is the likelier to be wanted next.
  shed_cached_memory(page->is_large ? small_ : large_);
  shed_cached_memory(zone);
  if (!page->is_large && small_.last_bare(prefault_window() >> kPageShift)) {
    is_growing_ = true;
    prefault_wanted_.notify_one();
  }
  return page;
}

std::size_t PageAllocator::prefault_window() const {
  return std::min({usage_.used / kPrefaultDivisor, kMostPrefaulted, max_size_ - usage_.used}) & ~(kPageSize - 1);
}

// Farthest first, so that this thread and a quicker claimant work on different pages.
void PageAllocator::prefault_until_stopped() {
  std::unique_lock lock(mutex_);
  while (!is_stopped_) {
    Page* granule = is_growing_ ? small_.last_bare(prefault_window() >> kPageShift) : nullptr;
    if (!granule || !pages_.open_through(*granule)) {
      is_growing_ = false;
      prefault_wanted_.wait(lock);
      continue;
    }
    const std::size_t wanted = Bytes{usage_.used + prefault_window()}.rounded_up(Bytes{kPageSize}).count();
    usage_.committed = std::max(usage_.committed, wanted);
    const auto end = std::size_t(granule - small_.granules.data()) + 1;
    small_.is_claimed.resize(std::max(small_.is_claimed.size(), end));
    small_.cached_end = std::max(small_.cached_end, end);
    set_resident(*granule, kPageSize);
    shed_cached_memory(large_);
    shed_cached_memory(small_);
    is_growing_ = granule->resident != 0;
    if (!is_growing_) continue;
    lock.unlock();
    support::pretouch_memory(pointer(pages_.start_of(*granule)), Bytes{kPageSize});
    lock.lock();
  }
}

void PageAllocator::stop_prefaulting() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  prefault_wanted_.notify_one();
}

void PageAllocator::zero_large(Page& page) {
  std::uintptr_t start = page.start;
  for (const Page& granule : PageTable::granules_of(page)) {
    std::memset(pointer(start), 0, granule.dirty);
    start += kPageSize;
  }
}

void PageAllocator::free(Page& page) {
  pages_.erase_label(page);
  const std::lock_guard lock(mutex_);
  (page.is_large ? large_ : small_).free(PageTable::granules_of(page));
  usage_.used -= page.size;
  page.size = 0;
}

bool PageAllocator::has_room_for(std::size_t size) const { return usage().used + size <= max_size_; }

std::size_t PageAllocator::uncommit(std::size_t size) {
  std::size_t done = 0;
  while (done + kPageSize <= size && uncommit_page()) done += kPageSize;
  return done;
}

bool PageAllocator::uncommit_page() {
  const std::lock_guard lock(mutex_);
  if (usage_.committed < std::max(usage_.used, min_size_) + kPageSize) return false;
  usage_.committed -= kPageSize;
  shed_cached_memory(large_);
  shed_cached_memory(small_);
  return true;
}

PageAllocator::Usage PageAllocator::usage() const {
  const std::lock_guard lock(mutex_);
  return usage_;
}

void PageAllocator::set_resident(Page& granule, std::size_t size) {
  if (size < granule.resident)
    support::discard_memory(pointer(pages_.start_of(granule) + size), Bytes{granule.resident - size});
  resident_ = resident_ - granule.resident + size;
  granule.resident = std::uint32_t(size);
}

void PageAllocator::shed_cached_memory(Zone& zone) {
  while (resident_ > usage_.committed) {
    Page* granule = zone.highest_cached();
    if (!granule) return;
    set_resident(*granule, 0);
    on_stripped_(*granule);
  }
}

}  // namespace gc::concurrent
