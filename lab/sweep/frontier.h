/// Policies on the same programs, as memory against CPU time. Both are multiples of the first policy's.
#pragma once

#include "lab/figure/plot.h"
#include "lab/sweep/statistics.h"

namespace lab {

struct Frontier {
  struct Program {
    std::string name;
    std::vector<CostPair> costs;  ///< by policy; NaN if unknown
  };

  std::string memory_title;
  std::string cpu_title;
  std::vector<std::string> policies;
  std::vector<Program> programs;

  /// Geometric means, over the programs that have every figure.
  std::string markdown() const;
  Plot plot(const std::string& title) const;
};

}  // namespace lab
