#pragma once

#include <vector>

#include "gc/director/heap_config.h"

namespace gc::director {

/// The `process` CPU source: processors, less those that this process kept busy over the last window.
/// It is blind to other processes, and when they preempt this one it reads more idle cores, not fewer.
class IdleCores {
public:
  IdleCores(int processors, Seconds window) : processors_(processors), window_(window) {}

  /// Takes the process's CPU time so far. Gives 0 until the readings span a window.
  double update(Seconds now, Seconds process_cpu);

private:
  struct Sample {
    Seconds time;
    Seconds cpu;
  };

  int processors_;
  Seconds window_;
  std::vector<Sample> samples_;  ///< the first is the newest that is at least a window old
};

}  // namespace gc::director
