#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace lab {

/// The part of a run that its figures are of, in seconds of the VM's uptime.
struct Window {
  double start = -std::numeric_limits<double>::infinity();
  double end = std::numeric_limits<double>::infinity();
  bool keeps_intervals = false;  ///< every pause and delay in it, which takes memory without bound

  bool is_whole() const { return std::isinf(start); }
  /// An event belongs where its middle is, since a log's rounding may carry an end over the edge.
  bool holds(double event_end, double duration = 0) const {
    const double middle = event_end - duration / 2;
    return !(middle < start || middle > end);
  }
  /// How much of a stretch of time is inside, from 0 to 1.
  double share_of(double from, double to) const {
    if (is_whole() || !(to > from)) return holds(to) ? 1 : 0;
    return std::max(0.0, std::min(to, end) - std::max(from, start)) / (to - from);
  }
};

}  // namespace lab
