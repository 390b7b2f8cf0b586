#include "lab/sweep/minimum_heap.h"

namespace lab {
namespace {

/// minivm's smallest has four pages.
constexpr std::size_t kSmallestHeapMb = 8;
constexpr std::size_t kLargestHeapMb = 4 << 20;
/// The search ends within this fraction of the minimum.
constexpr std::size_t kHeapPrecision = 50;

}  // namespace

std::size_t minimum_heap_mb(const std::string& name, support::FunctionRef<Result(std::size_t)> run_in) {
  const auto fits = [&](std::size_t mb) {
    const Result result = run_in(mb);
    if (!result.failure.empty() && !result.lacked_heap)
      throw Error("{} fails in {} MB, but not for lack of memory, so its minimum heap is unknown: {}", name, mb,
                  result.failure);
    return result.failure.empty();
  };
  if (const std::string failure = run_in(0).failure; !failure.empty())
    throw Error("{} fails even before its heap is made smaller: {}", name, failure);

  std::size_t enough = kSmallestHeapMb;
  for (; !fits(enough); enough *= 2)
    if (enough >= kLargestHeapMb) throw Error("{} fails with every -Xmx", name);
  std::size_t too_little = enough > kSmallestHeapMb ? enough / 2 : enough;
  while (enough - too_little > std::max(kHeapStepMb, enough / kHeapPrecision)) {
    const std::size_t middle = (enough + too_little) / 2;
    (fits(middle) ? enough : too_little) = middle;
  }
  return enough;
}

}  // namespace lab
