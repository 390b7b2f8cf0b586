#pragma once

#include <algorithm>
#include <vector>

namespace lab {

/// Events over time, in bounded memory. When there are too many, each stretch of time keeps only its extremes, so a
/// picture of them keeps its peaks. T has a `time`, and `prominence()` gives two numbers whose highest are kept.
template <class T>
class Thinned {
public:
  static constexpr std::size_t kMost = 4000;

  void add(T item) {
    items_.push_back(std::move(item));
    ++added_;
    if (items_.size() >= 2 * kMost) thin(kMost);
  }

  /// Sorts by time, and leaves no more than `most`.
  void thin(std::size_t most) {
    // Sorting what is in order would shuffle the events of one moment.
    if (!std::ranges::is_sorted(items_, {}, &T::time)) std::ranges::sort(items_, {}, &T::time);
    if (items_.size() <= most) return;

    const double origin = items_.front().time;
    const double width = (items_.back().time - origin) / static_cast<double>(std::max<std::size_t>(most / 2, 2) - 1);
    const auto stretch_of = [&](const T& item) {
      return width > 0 ? static_cast<long>((item.time - origin) / width) : 0;
    };
    std::vector<T> kept;
    for (auto first = items_.begin(); first != items_.end();) {
      const auto end =
          std::find_if(first + 1, items_.end(), [&](const T& item) { return stretch_of(item) != stretch_of(*first); });
      const auto highest = [&](int which) {
        return std::max_element(first, end,
                                [&](const T& a, const T& b) { return a.prominence()[which] < b.prominence()[which]; });
      };
      const auto [earlier, later] = std::minmax({highest(0), highest(1)});
      kept.push_back(std::move(*earlier));
      if (later != earlier) kept.push_back(std::move(*later));
      first = end;
    }
    items_ = std::move(kept);
  }

  const std::vector<T>& items() const { return items_; }
  bool has_lost_some() const { return items_.size() < added_; }

private:
  std::vector<T> items_;
  std::size_t added_ = 0;
};

}  // namespace lab
