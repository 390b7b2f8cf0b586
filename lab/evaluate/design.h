/// What an evaluation runs.
#pragma once

#include "lab/sweep/plan.h"

namespace lab {

/// From 1 to 6 in `steps` steps, closer together where the heap is tight, as running-ng spaces them.
std::vector<double> heap_multiples(int steps);

/// What an evaluation takes unless it is told otherwise.
struct Design {
  int runs;
  std::vector<double> multiples;
  double time_limit_s;
  Words programs;  ///< of the suite `real`; all of them, if empty
};
Design design_of(Purpose purpose);

/// Makes an evaluation of a method whose configurations have their heap multiples.
void set_purpose(Method& method, Purpose purpose);

}  // namespace lab
