/// The objects of a modelled heap, as amounts rather than one by one.
#pragma once

#include "gc/director/observer.h"

namespace gc::director::model {

/// What the modelled program does. Objects die at once, unless they are in the window or the long-lived set.
struct Load {
  Bytes allocation_per_second = 200_MiB;
  Bytes window;  ///< this much of the latest allocation is live
  /// It grows to this size with `growth_share` of the allocation, and shrinks to it at once.
  Bytes long_lived;
  /// The share of the long-lived set that is replaced each second, at random.
  double turnover = 0;
  double busy_cores = 0.2;
  double neighbour_cores = 0;  ///< that other processes keep busy
  double growth_share = 0.5;
  double waiting_threads = 0;  ///< that are ready to run, beyond those that keep the cores busy
  double compiler_share = 0;   ///< of the busy cores
  Bytes native;                ///< resident beside the heap
};

class Population {
public:
  /// From now on each age takes whole pages, and old garbage is moved out wherever it adds up to some.
  void count_pages() { counts_pages_ = true; }
  Bytes used(Generation generation) const;
  /// By how much allocating this would grow the heap.
  Bytes claim_for(Bytes bytes) const;

  void allocate(Bytes bytes, const Load& load, Seconds duration);
  /// Notes what is live now; what is allocated later survives the cycle.
  MarkResult start_marking(Generation generation);
  /// As the last marking found it. The pages of an age are all alike.
  PageCensus census(Generation generation) const;
  /// Whether the old generation's marking found more than this share of garbage.
  bool is_old_worth_moving(double relocation_limit) const { return old_garbage_to_free(relocation_limit) > 0; }
  /// Frees what the marking found dead, in each age where that is over `relocation_limit`. Young objects grow older,
  /// and from `tenuring_threshold` up they are promoted.
  CycleResult sweep(Generation generation, int tenuring_threshold, double relocation_limit);

private:
  /// Objects of one age, in bytes.
  struct Cohort {
    double used = 0;
    double long_lived = 0;
    double marked = 0;
    double garbage = 0;
    // Where it lies in the sequence of all allocation.
    double first = 0;
    double last = 0;

    bool is_worth_moving(double limit) const { return garbage > limit * (marked + garbage); }
    /// Returns the bytes freed.
    double compact(double limit);
  };

  void apply_deaths();
  double in_pages(double bytes) const;
  double old_garbage_to_free(double relocation_limit) const;

  bool counts_pages_ = false;
  Cohort eden_;
  std::array<Cohort, kAges> young_{};  ///< age 0 is the eden that a running cycle has taken over
  Cohort old_;
  double window_ = 0;

  // These spare allocate() a visit to each cohort, since it runs millions of times.
  double survivors_used_ = 0;
  double long_lived_ = 0;
  double surviving_share_ = 1;  ///< of the long-lived bytes outside eden, since apply_deaths()
};

}  // namespace gc::director::model
