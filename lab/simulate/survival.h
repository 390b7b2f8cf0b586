#pragma once

#include "lab/simulate/history.h"

namespace lab {

/// How a program's objects die, in the heap model's terms. Units are History's.
///
/// What a marking finds live is in the window if the next few find it dead, and otherwise long-lived. That gives the
/// births of the long-lived set. Each marking of the whole heap gives its size, and so the deaths since the last.
class Survival {
public:
  /// There is at least one cycle.
  explicit Survival(const History& history);

  struct State {
    double position = 0;
    double window = 0;
    double long_lived = 0;
    double hazard = 0;  ///< the share of the long-lived set that dies for each MiB allocated
  };

  /// At the end of the slice.
  State at(double position, const History::Slice& slice) const;

private:
  struct Marking : State {
    double born = 0;  ///< long-lived, of what was allocated since the marking before
  };

  bool is_busy(const History::Slice& slice) const { return slice.allocated > least_busy_rate_ * slice.duration; }
  static double window_at(double position, std::span<const Marking> markings);
  double long_lived_at(double position) const;
  void separate_window(std::span<const History::YoungCycle> cycles);
  void follow_long_lived(std::span<const History::YoungCycle> cycles);
  /// From the size at marking `first`, sets those up to `last`, which it returns.
  double decay(std::size_t first, std::size_t last, double hazard);

  std::vector<Marking> markings_;  ///< the start of the run, and then one for each cycle
  /// A window may be empty in a lull and full in a burst, so markings in a lull say nothing of the rest.
  std::vector<Marking> busy_markings_;
  double least_busy_rate_;
};

}  // namespace lab
