#include "lab/sweep/minimum_heap.h"

namespace lab {
namespace {

/// minivm's smallest has four pages.
constexpr std::size_t kSmallestHeapMb = 8;
constexpr std::size_t kLargestHeapMb = 4 << 20;

}  // namespace

std::size_t minimum_heap_mb(const std::string& name, const HeapSearch& search,
                            support::FunctionRef<Result(std::size_t mb, double limit_s)> run_in) {
  Result roomy = run_in(0, INFINITY);
  if (!roomy.failure.empty()) throw Error("{} fails even before its heap is made smaller: {}", name, roomy.failure);
  const double roomy_s = std::max(roomy.metrics["wall_s"], roomy.metrics["process.wall_s"]);
  const auto fits = [&](std::size_t mb) {
    const Result result = run_in(mb, search.patience ? *search.patience * roomy_s + 1 : INFINITY);
    if (!result.failure.empty() && !result.lacked_heap)
      throw Error("{} fails in {} MB, but not for lack of memory, so its minimum heap is unknown: {}", name, mb,
                  result.failure);
    return result.failure.empty();
  };

  std::size_t enough = kSmallestHeapMb;
  const double guess_mb = search.patience ? std::min<double>(roomy.metrics["peak_used_mb"] / 3, kLargestHeapMb) : 0;
  while (static_cast<double>(enough) < guess_mb) enough *= 2;
  const std::size_t first = enough;
  for (; !fits(enough); enough *= 2)
    if (enough >= kLargestHeapMb) throw Error("{} fails with every -Xmx", name);
  if (enough == first)
    while (enough > kSmallestHeapMb && fits(enough / 2)) enough /= 2;

  std::size_t too_little = enough > kSmallestHeapMb ? enough / 2 : enough;
  while (enough - too_little >
         std::max(kHeapStepMb, static_cast<std::size_t>(search.precision * static_cast<double>(enough)))) {
    const std::size_t middle = (enough + too_little) / 2;
    (fits(middle) ? enough : too_little) = middle;
  }
  return enough;
}

}  // namespace lab
