/// G1's heap sizing after JDK 25 (openjdk/jdk PRs 25832 and 26351): grow and shrink to keep the collector's share of
/// the time within a band. The rest is as in g1.h.
#pragma once

#include "gc/director/heap_config.h"
#include "gc/director/sizings/recent.h"

namespace gc::director::g1_cpu {

/// The values of its flags; g1_cpu.cpp explains each. Percentages have become shares.
struct Options {
  double time_ratio = 24;
  double band = 0.25;
  int expand_threshold = 4;
  int shrink_threshold = 8;
  double expand_share = 0.2;
  double shrink_share = 0.5;

  static Options from_flags();
};

/// Counts the young cycles above the band, less those below it.
class Deviation {
public:
  explicit Deviation(const Options& options) : options_(options), count_(options.expand_threshold / 2 + 1) {}

  /// The next target, before rounding to pages. The shares are as for g1::Expansion, and `spare` is what the heap can
  /// do without.
  Bytes after_cycle(double short_share, double long_share, Bytes target, Bytes spare, Bytes max_heap);

private:
  Options options_;
  int count_;
  int cycles_ = 0;  ///< since the last change or review
  bool is_first_ = true;
  Recent<double> deviations_;
};

}  // namespace gc::director::g1_cpu
