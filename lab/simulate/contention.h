#pragma once

#include "lab/simulate/history.h"

namespace lab {

/// How the program and the collector competed for the cores in a recorded run. It undoes what the heap model does.
class Contention {
public:
  explicit Contention(const History& history);

  /// A slice as it would have been with no cycle running.
  struct Alone {
    double duration = 0;
    double waiting_threads = 0;
    double compiler_share = 0;
  };

  const Alone& alone(std::size_t slice) const { return alone_[slice]; }
  /// The share of a core that the model gives a thread at the time of this cycle.
  double speed_of(const History::CycleCost& cycle) const;

private:
  /// For each slice, how long the collector's threads wanted a core.
  std::vector<double> collector_demand() const;
  void spread_compilations();

  const History& history_;
  std::span<const History::Slice> slices_;
  int cores_;
  std::vector<Alone> alone_;
};

}  // namespace lab
