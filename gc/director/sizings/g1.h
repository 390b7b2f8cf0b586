/// G1's heap sizing as of JDK 25: grow while collection takes too much of the time, and shrink by free ratios.
/// Two of its flags are from the proposal in openjdk/jdk PR 23534. G1's capacity is our target.
#pragma once

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"

namespace gc::director::g1 {

/// The values of its flags; g1.cpp explains each. Percentages have become shares.
struct Options {
  double time_ratio = 12;
  double expand_share = 0.2;
  bool scale_threshold = true;
  int pauses_for_growth = 4;

  double min_free = 0.4;
  double max_free = 0.7;
  bool shrink_after_every_major = true;

  Seconds periodic_interval{};
  double periodic_load_limit = 0;
  bool periodic_is_concurrent = true;

  static Options from_flags();
};

/// Counts the young cycles that took too much of the time.
class Expansion {
public:
  /// Cycles over which the long-term share is taken.
  static constexpr int kWindow = 10;

  /// By how much to grow, before rounding to pages. The shares are of time spent in pauses: in the last cycle's
  /// interval, and in the last kWindow's.
  Bytes after_cycle(double short_share, double long_share, Bytes target, const HeapConfig& config,
                    const Options& options);

private:
  int count_ = 0;
  double sum_ = 0;
  int age_ = 0;  ///< cycles since the first that was counted
};

/// The capacity nearest to `target` whose free share lies between the two ratios.
Bytes within_free_ratios(Bytes target, Bytes occupied, const HeapConfig& config, const Options& options);

/// JEP 346: collect a program that has not been collected for a while, unless the machine is busy.
Verdict periodic(const Snapshot& s, const Options& options);

}  // namespace gc::director::g1
