/// Turns frame states into what the VM keeps of them: the sites of safepoints, and the exits of guards.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "jit/runtime/machine_code.h"
#include "jit/ssa/graph.h"

namespace jit {

class Descriptions {
public:
  Descriptions(vm::Compilation& compilation, MachineCode& code) : compilation_(compilation), code_(code) {}

  MachineCode::Site site_of(const FrameState* state);

  struct Exit {
    const DeoptExit* description = nullptr;
    std::vector<Node*> arguments;  ///< the values that the code must hand over
  };
  /// For a node that can deoptimise. Those with the same state and reason share one.
  const Exit& exit_of(const Node& node);

private:
  vm::Compilation& compilation_;
  MachineCode& code_;
  std::unordered_map<const FrameState*, MachineCode::Site> sites_;
  std::map<std::pair<const FrameState*, vm::DeoptReason>, Exit> exits_;
};

}  // namespace jit
