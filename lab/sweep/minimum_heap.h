#pragma once

#include "lab/sweep/measure.h"

namespace lab {

/// Heaps are whole pages.
inline constexpr std::size_t kHeapStepMb = 2;

struct HeapSearch {
  double precision = 0.02;  ///< it ends within this fraction of the minimum
  /// A heap is too small if the program takes this many times as long as with its own flags, and a second more. Such a
  /// search also starts from what that run used, and not from the smallest heap.
  std::optional<double> patience;
};

/// The smallest -Xmx in which a program runs. `run_in` runs it with that many MB, or for 0 with its own flags, and for
/// no longer than so many seconds. Throws Error if it fails for any other reason than its heap, since that says nothing
/// of the minimum.
std::size_t minimum_heap_mb(const std::string& name, const HeapSearch& search,
                            support::FunctionRef<Result(std::size_t mb, double limit_s)> run_in);

}  // namespace lab
