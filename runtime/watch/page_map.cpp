#include "runtime/watch/page_map.h"

#include <bit>

#include "gc/collector.h"
#include "gc/collectors/concurrent/memory/page.h"
#include "support/os_cpu.h"
#include "vm/vm.h"

namespace runtime {
namespace {

/// The pages of a collector that stops the world are too small to draw, so they are taken together.
constexpr std::size_t kSmallestMapPage = 256 << 10;
constexpr std::size_t kMostMapPages = 256;
constexpr int kPicturesPerHalving = 40;

}  // namespace

bool PageMap::Thinning::is_due() {
  if (++waiting < std::uint64_t{1} << taken / kPicturesPerHalving) return false;
  waiting = 0;
  ++taken;
  return true;
}

void PageMap::allocated(std::size_t size) {
  has_heap_ = true;
  if ((unpictured_ += size) < kStep) return;
  unpictured_ = 0;
  if (by_allocation_.is_due()) take();
}

void PageMap::phase_changed() {
  if (by_phase_.is_due()) take();
}

void PageMap::take() {
  if (!has_heap_) return;
  const gc::Collector& collector = vm::heap().collector();
  std::vector<std::pair<gc::Span, std::string_view>> spans;
  std::size_t total = 0;
  collector.describe_memory([&](gc::Span span, std::string_view space) {
    spans.emplace_back(span, space);
    total += span.size();
  });
  const std::size_t page_size = std::max(collector.stops_the_world() ? kSmallestMapPage : gc::concurrent::kPageSize,
                                         std::bit_ceil(total / kMostMapPages));
  const std::uintptr_t base = collector.address_range().start;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> used;
  for (auto [span, space] : spans) {
    while (span) {
      const std::size_t offset = span.start - base;
      used[{offset / page_size, space}] += span.take(0, page_size - offset % page_size).size();
    }
  }

  std::vector<std::string> pages;
  for (const auto& [page, bytes] : used)
    pages.push_back(fmt::format("[{},{},{}]", page.first, json_string(page.second), bytes));
  if (std::string list = json_list(pages); list != latest_) {
    latest_ = std::move(list);
    file_.write("pages", R"(,"seconds":{:.3f},"size":{},"pages":{})", support::uptime().count(), page_size, latest_);
  }
}

}  // namespace runtime
