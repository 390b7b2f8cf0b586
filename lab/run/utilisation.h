/// How much of any window of time the collector left to the program: the minimum mutator utilisation (MMU) of Cheng and
/// Blelloch, and the bounded one (BMU) of Sachindran, Moss and Berger.
#pragma once

#include <span>

#include "lab/run/run.h"

namespace lab {

/// The stretches of a run in which one thread was held.
class HeldTime {
public:
  /// They may overlap, and reach outside the run.
  HeldTime(std::span<const Interval> intervals, double start, double end);

  /// The least over all windows of this length. One that is longer than the run is the run.
  double minimum_utilisation(double length) const;

private:
  struct Stretch {
    double start;
    double end;
    double held_before;
  };
  double held_until(double time) const;

  double start_;
  double end_;
  std::vector<Stretch> stretches_;  ///< in order, and apart
};

/// The MMU at each curve_window_s(), up to the first that takes in the whole run.
using Curve = std::vector<double>;
/// From 1 ms, each about 0.9 of the next. All runs share them, so that their curves can be compared point by point.
double curve_window_s(std::size_t index);
/// The BMU: at each window, the least of those that are as long or longer.
Curve bounded(Curve curve);

/// `pauses`, and `delays`, in which the worst thread's own are added to those. None if the pauses are unknown. The run
/// must have been read with `keeps_intervals`.
std::map<std::string, Curve> utilisation_curves(const Run& run);

}  // namespace lab
