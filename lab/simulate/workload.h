/// A program and its machine, as the simulator knows them. docs/simulator.md describes the file.
#pragma once

#include <filesystem>
#include <vector>

#include "gc/director/model/heap_model.h"

namespace lab {

namespace model = gc::director::model;
using support::Bytes;
using support::Seconds;

struct Workload {
  struct Phase {
    Seconds duration;  ///< if nothing holds the program up
    model::Load load;
  };

  std::string name;
  int cores = 4;
  Bytes heap;
  /// The phases repeat until this has passed.
  Seconds duration{};
  /// The allocation rate and a cycle's cost vary at random by up to this share.
  double noise = 0;
  model::Costs costs;
  std::vector<Phase> phases;
};

/// Both throw Error.
Workload read_workload(const std::filesystem::path& path);
void write_workload(const std::filesystem::path& path, const Workload& workload);

/// Runs the workload on the heap. The same seed gives the same run on every machine. Throws Error if the program runs
/// out of memory, or nearly stops for want of it.
void run_workload(const Workload& workload, std::uint64_t seed, model::HeapModel& heap);

}  // namespace lab
