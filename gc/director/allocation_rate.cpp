#include "gc/director/allocation_rate.h"

#include <numeric>
#include <utility>

namespace gc::director {
namespace {

// Both are ZGC's.
constexpr std::size_t kSamplesPerHeap = 128;
constexpr std::size_t kWindow = 100;

template <class T>
void slide(std::vector<T>& window, T newest) {
  if (window.size() == kWindow) window.erase(window.begin());
  window.push_back(newest);
}

}  // namespace

AllocationRate summarise_rates(std::span<const double> rates) {
  const auto count = static_cast<double>(rates.size());
  const double average = std::accumulate(rates.begin(), rates.end(), 0.0) / count;

  // x is a rate's position, counted from the middle of the window.
  double x = -(count - 1) / 2;
  double xx = 0, xy = 0, yy = 0;
  for (const double rate : rates) {
    const double y = rate - average;
    xx += x * x;
    xy += x * y;
    yy += y * y;
    x += 1;
  }
  const double slope = xx > 0 ? xy / xx : 0;
  return {.average = average, .deviation = std::sqrt(yy / count), .predicted = average + slope * x};
}

Bytes AllocationRateSampler::until_sample(Bytes soft_max_heap) const {
  return (soft_max_heap / kSamplesPerHeap).rounded_up(kPageSize) - unsampled_;
}

bool AllocationRateSampler::add(Seconds now, Bytes bytes, Bytes soft_max_heap) {
  unsampled_ += bytes;
  if (until_sample(soft_max_heap) > 0_B || now <= last_sample_) return false;
  slide(samples_, {std::exchange(unsampled_, {}), now - last_sample_});
  last_sample_ = now;

  Sample total{};
  for (const Sample& sample : samples_) total = {total.bytes + sample.bytes, total.duration + sample.duration};
  slide(rates_, total.bytes.as_double() / total.duration.count());
  rate_ = summarise_rates(rates_);
  return true;
}

}  // namespace gc::director
