/// G1's heap sizing as of JDK 25: grow while collection takes too much of the time, and shrink by free ratios.
/// Two of its flags are from the proposal in openjdk/jdk PR 23534. G1's capacity is our target.
#pragma once

#include "gc/director/policy.h"
#include "gc/director/sizings/recent.h"

namespace gc::director::g1 {

/// The values of its flags; g1.cpp explains each. Percentages have become shares.
struct Options {
  double time_ratio = 12;
  bool is_time_ratio_given = false;
  bool counts_old_cycles = false;  ///< toward that ratio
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

/// The flags that both of G1's sizings have, and then `own`.
std::vector<const support::FlagBase*> shared_flags_and(std::initializer_list<const support::FlagBase*> own);

/// A pause of G1's takes every core, so concurrent work counts as the pause that would do as much.
Seconds pause_time(const Cycle& cycle, const HeapConfig& config, bool stops_the_world);

/// A small heap grows more readily: under half of -Xmx, the share of time allowed falls in proportion.
double scaled_to_heap(double share, Bytes target, Bytes max_heap);

/// All of a sizing of G1's but its answer to the share of time that collection takes.
class Sizing : public Policy {
public:
  Decision decide(const Snapshot& s) final;

protected:
  explicit Sizing(const Options& options);

  /// The target after a young cycle. The shares are as for Expansion.
  virtual Bytes adjusted(const Snapshot& s, Bytes target, double short_share, double long_share,
                         Decision& decision) = 0;

  const Options options_;

private:
  struct Interval {
    Seconds paused;
    Seconds length;

    Interval operator+(const Interval& other) const { return {paused + other.paused, length + other.length}; }
    double share() const { return paused < length ? paused / length : 1; }
  };

  Bytes current_target(const Snapshot& s) const { return has_started_ ? s.target : s.config.initial_heap; }
  Bytes after_cycle(const Snapshot& s, Decision& decision);

  bool stops_the_world_;
  bool has_started_ = false;
  Recent<Interval> recent_;
  Seconds last_end_{};
  Seconds old_pause_time_{};  ///< that no young cycle has counted yet
  Seconds next_periodic_check_{};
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
