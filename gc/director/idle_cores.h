#pragma once

#include <vector>

#include "gc/director/heap_config.h"

namespace gc::director {

/// The processors that a CPU source watches, less those that it saw busy over the last window.
class IdleCores {
public:
  explicit IdleCores(Seconds window) : window_(window) {}

  /// Takes the source's busy time so far. Gives 0 until the readings span a window.
  double update(Seconds now, double processors, Seconds busy);

private:
  struct Sample {
    Seconds time;
    Seconds cpu;
  };

  Seconds window_;
  std::vector<Sample> samples_;  ///< the first is the newest that is at least a window old
};

}  // namespace gc::director
