#include "gc/relocate/selection.h"

#include "gc/director/zgc/relocation_set.h"

namespace gc {
namespace {

using support::Bytes;

/// Less garbage than this is what copying itself leaves at the end of a page.
constexpr Bytes kNegligibleGarbage{kPageSize / 512};

Bytes live_bytes(const Page* page) { return Bytes{page->live_bytes.load(std::memory_order_relaxed)}; }

std::size_t count_worth_moving(const std::vector<Page*>& sparsest_first, std::optional<double> limit) {
  std::vector<Bytes> live(sparsest_first.size());
  std::transform(sparsest_first.begin(), sparsest_first.end(), live.begin(), live_bytes);
  if (limit) return director::zgc::pages_worth_moving(live, *limit);
  return std::size_t(std::lower_bound(live.begin(), live.end(), Bytes{kPageSize} - kNegligibleGarbage) - live.begin());
}

}  // namespace

Selection select_pages(std::vector<Page*> pages, std::optional<double> limit, bool move_all) {
  std::sort(pages.begin(), pages.end(), [](const Page* a, const Page* b) { return live_bytes(a) < live_bytes(b); });
  Selection selection;
  for (Page* page : pages) {
    if (live_bytes(page) == Bytes{}) {
      selection.empty.push_back(page);
    } else {
      (page->is_large ? selection.staying : selection.moving).push_back(page);
    }
  }
  if (move_all) return selection;
  const auto first_to_stay = selection.moving.begin() + std::ptrdiff_t(count_worth_moving(selection.moving, limit));
  selection.staying.insert(selection.staying.end(), first_to_stay, selection.moving.end());
  selection.moving.erase(first_to_stay, selection.moving.end());
  return selection;
}

}  // namespace gc
