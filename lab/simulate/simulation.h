#pragma once

#include <span>

#include "lab/run/run.h"
#include "lab/simulate/workload.h"

namespace lab {

struct Simulation {
  /// The same seed gives the same run on every machine.
  std::uint64_t seed = 1;
  bool keeps_details = false;  ///< that a page needs
  std::string trace;           ///< to write, if any, of the first heap
  /// The run fails if the heaps outgrow their machine.
  bool enforces_memory = false;

  /// Throws Error if the program runs out of memory, or nearly stops for want of it, and PolicyError.
  Run run(const Workload& workload, const gc::director::Selection& selection, const gc::director::HeapConfig& config,
          Bytes soft_max_heap) const;
  /// A heap for each workload, all on the first one's machine.
  std::vector<Run> run_together(std::span<const Workload> workloads, const gc::director::Selection& selection,
                                const gc::director::HeapConfig& config, Bytes soft_max_heap) const;
};

}  // namespace lab
