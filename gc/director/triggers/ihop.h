/// G1's initiating heap occupancy: start an old cycle when the old generation passes a threshold, which is either a
/// fixed share of the target, or as high as lets the cycle end before the heap is full.
#pragma once

#include "gc/director/snapshot.h"

namespace gc::director::ihop {

/// The values of its flags; ihop.cpp explains each. Percentages have become shares.
struct Options {
  double occupancy = 0.45;
  bool adaptive = true;
  double reserve = 0.1;
  double waste = 0.05;
  double confidence = 0.5;

  static Options from_flags();
};

Bytes static_threshold(const Snapshot& s, const Options& options);
/// `growth_rate` is the old generation's, in bytes a second.
Bytes adaptive_threshold(const Snapshot& s, Seconds marking_time, double growth_rate, Bytes young_size,
                         const Options& options);
/// Somewhat above the mean, and far above it while there are few samples.
double predict(const DecayingSeries& series, const Options& options);

}  // namespace gc::director::ihop
