#include "gc/collectors/concurrent/memory/page_table.h"
#include "support/log.h"

namespace gc::concurrent {
namespace {

const support::Log address_space_log{"gc", "init"};

constexpr std::size_t kLargeZoneFactor = 16;
/// The side bitmaps together take less than this part of the address space that they cover.
constexpr std::size_t kBitmapsDivisor = 10;
/// For the code cache, the compiler's library, stacks and malloc.
constexpr support::Bytes kRestOfProcess{std::size_t{2} << 30};

/// How many times the heap's size the system lets the large zone be.
std::size_t large_zone_factor(support::Bytes heap) {
  std::size_t factor = kLargeZoneFactor;
  for (; factor > 1; factor /= 2) {
    const support::Bytes space = heap * (1 + factor);
    const support::Bytes bitmaps = space / kBitmapsDivisor;
    if (support::would_grant(space + bitmaps + kRestOfProcess, heap + bitmaps)) break;
  }
  if (factor < kLargeZoneFactor)
    address_space_log.info("Address Space: restricted to {} times the heap for large objects", factor);
  return factor;
}

void raise_to(std::atomic<std::size_t>& value, std::size_t least) {
  std::size_t seen = value.load(std::memory_order_relaxed);
  while (seen < least && !value.compare_exchange_weak(seen, least, std::memory_order_relaxed)) {
  }
}

}  // namespace

PageTable::PageTable(std::size_t max_heap_size)
    : small_count_(max_heap_size >> kPageShift),
      granule_count_(small_count_ * (1 + large_zone_factor(support::Bytes{max_heap_size}))),
      heap_(support::Bytes{size()}),
      records_(granule_count_ * sizeof(Page)) {
  if (!heap_.start()) support::give_up_reserving(support::Bytes{size()});
}

bool PageTable::open_through(const Page& granule) {
  const support::Bytes end{start_of(granule) + kPageSize - start()};
  const support::Bytes large_start{small_count_ << kPageShift};
  return end <= large_start ? heap_.open({}, end, small_opened_)
                            : heap_.open(large_start, end - large_start, large_opened_);
}

void PageTable::relabel(Page& page, Age age) {
  const Generation generation = age == kOldAge ? Generation::old : Generation::young;
  const Label before = page.label();
  if (before.generation == Generation::none) {
    const Page* first = (page.is_large ? large_zone() : small_zone()).data();
    raise_to(page.is_large ? large_extent_ : small_extent_, std::size_t(&page - first) + granules_of(page).size());
  }
  set_label(page,
            {.birth = generation == before.generation ? before.birth : clock_, .generation = generation, .age = age});
}

void PageTable::erase_label(Page& page) { set_label(page, {}); }

void PageTable::set_label(Page& page, Label label) {
  used_[page.label().generation].fetch_sub(page.size, std::memory_order_relaxed);
  used_[label.generation].fetch_add(page.size, std::memory_order_relaxed);
  for (Page& granule : granules_of(page)) granule.current_label.store(label, std::memory_order_release);
}

std::vector<Page*> PageTable::pages_born_before(Generation generation, std::uint32_t time) const {
  std::vector<Page*> pages;
  for_each_granule([&](Page& granule) {
    const Label label = granule.label();
    if (label.generation == generation && label.birth < time && granule.size != 0) pages.push_back(&granule);
  });
  return pages;
}

}  // namespace gc::concurrent
