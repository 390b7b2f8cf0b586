#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "jit/runtime/machine_code.h"

namespace jit {

/// Adds to `code` the safepoints in the `.llvm_stackmaps` section of an object that has one function.
void read_stack_maps(llvm::ArrayRef<std::uint8_t> section, MachineCode& code);

}  // namespace jit
