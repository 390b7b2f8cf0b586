#pragma once

#include <optional>
#include <vector>

#include "gc/collectors/concurrent/memory/page.h"

namespace gc::concurrent {

/// The fate of the pages that a marking has judged.
struct PageChoice {
  std::vector<Page*> empty;
  /// Sparsest first, which frees memory soonest.
  std::vector<Page*> moving;
  std::vector<Page*> staying;
};

/// `limit` is the share of garbage that may stay, by ZGC's rule. Without one, every page with garbage moves.
PageChoice choose_pages(std::vector<Page*> pages, std::optional<double> limit, bool move_all);

}  // namespace gc::concurrent
