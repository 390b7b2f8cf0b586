/// The objects of a modelled heap, as amounts rather than one by one.
#pragma once

#include "gc/director/readings.h"

namespace gc::director::model {

/// What the modelled program does. Objects die at once, unless they are in the window or the long-lived set.
struct Load {
  Bytes allocation_per_second = 200_MiB;
  Bytes window;  ///< this much of the latest allocation is live
  /// It grows to this size with half of the allocation, and shrinks to it at once.
  Bytes long_lived;
  /// The share of the long-lived set that is replaced each second, at random.
  double turnover = 0;
  double busy_cores = 0.2;
};

class Population {
public:
  Bytes used(Generation generation) const;

  void allocate(Bytes bytes, const Load& load, Seconds duration);
  /// Notes what is live now; what is allocated later survives the cycle.
  MarkResult start_marking(Generation generation);
  /// Frees what the marking found dead. Young objects grow older, and from `tenuring_threshold` up they are promoted.
  CycleResult sweep(Generation generation, int tenuring_threshold);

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
  };

  Cohort eden_;
  std::array<Cohort, kAges> young_{};  ///< age 0 is the eden that a running cycle has taken over
  Cohort old_;
  double window_ = 0;
};

}  // namespace gc::director::model
