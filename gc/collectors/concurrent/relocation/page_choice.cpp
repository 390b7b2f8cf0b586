#include "gc/collectors/concurrent/relocation/page_choice.h"

#include "gc/director/zgc/relocation_set.h"

namespace gc::concurrent {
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

PageChoice choose_pages(std::vector<Page*> pages, std::optional<double> limit, bool move_all) {
  std::sort(pages.begin(), pages.end(), [](const Page* a, const Page* b) { return live_bytes(a) < live_bytes(b); });
  PageChoice choice;
  for (Page* page : pages) {
    if (live_bytes(page) == Bytes{}) {
      choice.empty.push_back(page);
    } else {
      (page->is_large ? choice.staying : choice.moving).push_back(page);
    }
  }
  if (move_all) return choice;
  const auto first_to_stay = choice.moving.begin() + std::ptrdiff_t(count_worth_moving(choice.moving, limit));
  choice.staying.insert(choice.staying.end(), first_to_stay, choice.moving.end());
  choice.moving.erase(first_to_stay, choice.moving.end());
  return choice;
}

}  // namespace gc::concurrent
