/// From a finished graph to machine code, through LLVM. This header includes none of LLVM's.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "jit/runtime/machine_code.h"
#include "jit/ssa/graph.h"

namespace llvm {
class TargetMachine;
}

namespace jit {

class Linker;

/// Gives the code LLVM's disassembler as its CompiledCode::measure_instruction.
void allow_skipping_instructions(MachineCode& code);

class Backend {
public:
  Backend();
  ~Backend();

  /// Gives the instructions, and completes and places `code`; or nothing if the code cache is full. Touches no object,
  /// so the thread may be stopped.
  std::span<std::byte> generate(Graph& graph, vm::Compilation& compilation, MachineCode& code, bool prints_ir);

private:
  std::unique_ptr<llvm::TargetMachine> target_;
  std::unique_ptr<Linker> linker_;
  std::size_t function_count_ = 0;
};

}  // namespace jit
