/// A closed loop for testing policies: one mutator, a collector whose cycles take fixed times, and the real director.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gc/director/director.h"

namespace gc::director::test {

struct Load {
  Bytes allocation_per_second = 200_MiB;  ///< all of it dies young
  Bytes old_live;
  double busy_cores = 0.2;
};

struct FinishedCycle {
  Generation generation;
  std::string cause;
  Seconds end;
  Bytes reclaimed;
};

class HeapModel {
public:
  static constexpr Seconds kStep = 1ms;
  static constexpr Seconds kCycleTime = 20ms;

  HeapModel(Bytes max_heap, std::string_view policy);

  void run(const Load& load, Seconds duration);
  int count(std::string_view cause) const;

  // Of the latest run.
  std::vector<FinishedCycle> cycles;
  Bytes peak_used;
  int stalls = 0;

private:
  struct Running {
    CycleStart start;
    Seconds end;
    Bytes garbage;
  };

  void allocate(Bytes bytes);
  void carry_out(const Decision& decision);
  void start_cycle(const CycleStart& start);
  void end_cycle_if_due(std::optional<Running>& cycle);

  Bytes max_heap_;
  Director director_;
  Reading reading_;
  long steps_ = 0;
  std::optional<Running> young_;
  std::optional<Running> old_;
};

}  // namespace gc::director::test
