#pragma once

#include "lab/simulate/history.h"

namespace lab {

/// How a program's objects die, in the heap model's terms. Units are History's.
class Survival {
public:
  /// Finds the window and the hazard that best predict each marking from the one before. There is at least one cycle.
  explicit Survival(std::span<const History::YoungCycle> cycles);

  double window() const { return window_; }
  /// The share of the long-lived set that dies for each MiB allocated.
  double hazard() const { return hazard_; }
  double long_lived_at(double position) const;

private:
  struct Sample {
    double position;
    double long_lived;
  };

  /// Follows each age through the cycles. Returns the bytes mispredicted, and leaves a sample for each cycle.
  double follow(std::span<const History::YoungCycle> cycles, double window, double hazard);

  double window_ = 0;
  double hazard_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace lab
