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
    double cost_factor = 1;     ///< of the CPU time of a cycle that starts in it
    bool is_system_gc = false;  ///< so it lasts as long as that collection does
  };

  std::string name;
  int cores = 4;
  Bytes heap;
  /// The phases repeat until this has passed.
  Seconds duration{};
  /// The allocation rate and a cycle's cost vary at random by up to this share.
  double noise = 0;
  bool is_detailed = false;  ///< as HeapModel::add_detail has it
  model::Costs costs;
  std::optional<model::Machine> machine;
  std::vector<Phase> phases;
};

/// Both throw Error.
Workload read_workload(const std::filesystem::path& path);
void write_workload(const std::filesystem::path& path, const Workload& workload);

}  // namespace lab
