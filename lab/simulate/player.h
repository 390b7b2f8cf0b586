/// Plays a workload's phases on a model of the heap, a little at a time.
#pragma once

#include <random>

#include "lab/simulate/workload.h"

namespace lab {

class Player {
public:
  Player(const Workload& workload, std::uint64_t seed, model::HeapModel& heap);

  bool is_done() const;
  /// Up to `most` of the program's work, while other heaps use this many cores. Throws Error if it cannot go on.
  void play(Seconds most, double other_cores);

private:
  void start_period();
  double noise();

  const Workload& workload_;
  model::HeapModel& heap_;
  std::mt19937_64 engine_;

  std::size_t phases_begun_ = 0;
  const Workload::Phase* phase_ = nullptr;
  model::Load load_;
  Seconds done_{};
  Seconds phase_left_{};
  Seconds period_left_{};
};

}  // namespace lab
