#include "gc/parts/spaces/arena.h"

#include <algorithm>
#include <cstring>

#include "support/fatal.h"

namespace gc {
namespace {

using support::Bytes;

constexpr Bytes kHugePage{2 << 20};
constexpr std::size_t kOverdraft = 1 << 20;
/// Each reservation is rounded up to a huge page.
constexpr std::size_t kRoundingRoom = 32 * kHugePage.count();

void* pointer(std::uintptr_t address) { return reinterpret_cast<void*>(address); }

Bytes reservation_for(std::size_t max_heap) { return Bytes{max_heap * Arena::kReservationFactor + kRoundingRoom}; }

Span span_of(const support::Reservation& addresses, Bytes size) {
  if (!addresses.start()) support::give_up_reserving(size);
  const auto start = reinterpret_cast<std::uintptr_t>(addresses.start());
  return {start, start + size.count()};
}

}  // namespace

Arena::Arena(std::size_t max_heap)
    : max_heap_(max_heap),
      addresses_(reservation_for(max_heap)),
      range_(span_of(addresses_, reservation_for(max_heap))),
      states_(range()),
      unreserved_(range()) {
  support::prefer_huge_pages(pointer(range().start), Bytes{range().size()});
}

Span Arena::reserve(std::size_t size, bool is_sparse, std::string_view name) {
  const std::lock_guard lock(mutex_);
  const std::size_t rounded = Bytes{size}.rounded_up(kHugePage).count();
  Span span = unreserved_.take(rounded, rounded);
  if (!span)
    support::give_up(
        fmt::format("the collector's spaces may add up to {} times -Xmx, and none may be empty", kReservationFactor));
  span.end = span.start + size / kPageSize * kPageSize;
  regions_.push_back(
      {span, is_sparse, name.empty() ? fmt::format("space {}", regions_.size() + 1) : std::string(name)});
  return span;
}

bool Arena::claim(Span span) {
  const std::lock_guard lock(mutex_);
  if (claimed_ + span.size() > max_heap_ + overdraft_ || !open(span)) return false;
  const std::span<State> states = states_.of(span);
  cached_ -= std::ranges::count(states, cached_page) * kPageSize;
  std::ranges::fill(states, claimed_page);
  claimed_ += span.size();
  if (claimed_ + cached_ > max_heap_) shed(claimed_ + cached_ - max_heap_);
  return true;
}

bool Arena::open(Span span) {
  const auto region =
      std::ranges::find_if(regions_, [&](const Region& each) { return each.span.contains(span.start); });
  if (region == regions_.end()) return !span;
  return addresses_.open(Bytes{region->span.start - range_.start}, Bytes{span.end - region->span.start},
                         region->opened);
}

void Arena::release(Span span) {
  const std::lock_guard lock(mutex_);
  std::ranges::fill(states_.of(span), cached_page);
  claimed_ -= span.size();
  cached_ += span.size();
  cached_end_ = std::max(cached_end_, span.end);
}

void Arena::for_each_claimed(support::FunctionRef<void(Span, std::string_view)> visit) const {
  const std::lock_guard lock(mutex_);
  for (const Region& region : regions_) {
    const std::uintptr_t end = std::min(region.span.end, region.span.start + region.opened.count());
    for (std::uintptr_t at = region.span.start; at < end; at += kPageSize) {
      const std::uintptr_t start = at;
      while (at < end && states_[at] == claimed_page) at += kPageSize;
      if (at != start) visit({start, at}, region.name);
    }
  }
}

std::size_t Arena::room() const {
  const std::lock_guard lock(mutex_);
  return max_heap_ - std::min(claimed_, max_heap_);
}

std::size_t Arena::resident() const {
  const std::lock_guard lock(mutex_);
  return claimed_ + cached_;
}

void Arena::allow_overdraft(bool is_allowed) {
  const std::lock_guard lock(mutex_);
  overdraft_ = is_allowed ? kOverdraft : 0;
}

void Arena::pretouch(std::size_t size) {
  std::size_t reserved = 0;
  for (const Region& region : regions_) reserved += region.is_sparse ? 0 : region.span.size();
  for (const Region& region : regions_) {
    if (region.is_sparse) continue;
    const Span span = region.span;
    const Bytes share = Bytes{span.size()}.scaled(Bytes{size} / Bytes{std::max(size, reserved)});
    const Span front{span.start, span.start + share.rounded_down(Bytes{kPageSize}).count()};
    if (is_claimed(front.start) || !claim(front)) continue;
    support::pretouch_memory(pointer(front.start), Bytes{front.size()});
    release(front);
  }
}

// In steps, because allocating threads wait for the lock.
std::size_t Arena::uncommit(std::size_t size) {
  std::size_t done = 0;
  for (std::size_t step = 1; step != 0 && done < size; done += step) {
    const std::lock_guard lock(mutex_);
    step = shed(std::min(size - done, kHugePage.count()));
  }
  return done;
}

// Spaces reuse their lowest addresses first, so the highest go.
std::size_t Arena::shed(std::size_t size) {
  std::size_t done = 0;
  while (done < size && cached_ > 0) {
    const std::span<State> below = states_.of({range().start, cached_end_});
    const auto* last = static_cast<State*>(memrchr(below.data(), cached_page, below.size()));
    const std::uintptr_t end = range().start + (last - below.data() + 1) * kPageSize;
    cached_end_ = end;
    while (done + end - cached_end_ < size && cached_end_ > range().start && states_[cached_end_ - 1] == cached_page) {
      cached_end_ -= kPageSize;
      states_[cached_end_] = bare_page;
    }
    support::discard_memory(pointer(cached_end_), Bytes{end - cached_end_});
    cached_ -= end - cached_end_;
    done += end - cached_end_;
  }
  return done;
}

}  // namespace gc
