#pragma once

#include <deque>
#include <numeric>

namespace gc::director {

/// The last ten samples, which is how far back both G1 and ZGC look.
template <class T>
class Recent {
public:
  static constexpr int kLength = 10;

  void add(const T& sample) {
    if (size() == kLength) samples_.pop_front();
    samples_.push_back(sample);
  }
  int size() const { return static_cast<int>(samples_.size()); }
  const T& latest() const { return samples_.back(); }
  T sum() const { return std::accumulate(samples_.begin(), samples_.end(), T{}); }

private:
  std::deque<T> samples_;
};

}  // namespace gc::director
