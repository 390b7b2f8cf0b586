#pragma once

#include "lab/sweep/measure.h"

namespace lab {

/// Heaps are whole pages.
inline constexpr std::size_t kHeapStepMb = 2;

/// The smallest -Xmx, to 2%, in which a program runs. `run_in` runs it with that many MB, or for 0 with its own flags.
/// Throws Error if it fails for any other reason than its heap, since that says nothing of the minimum.
std::size_t minimum_heap_mb(const std::string& name, support::FunctionRef<Result(std::size_t)> run_in);

}  // namespace lab
