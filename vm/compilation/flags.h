/// The compilers' flags. They live here because jit/ loads after the command line is read.
#pragma once

#include "support/flag.h"

namespace vm {

extern support::Flag<bool> use_compiler;
extern support::Flag<bool> compile_eagerly;
extern support::Flag<std::int64_t> compile_threshold;
extern support::Flag<bool> use_baseline;
extern support::Flag<std::int64_t> baseline_threshold;
extern support::Flag<bool> quick_code_first;
extern support::Flag<std::int64_t> llvm_threshold;
extern support::Flag<bool> escape_analysis;
extern support::Flag<bool> print_compilation;
extern support::Flag<bool> stress_deopt;
extern support::Flag<std::string> print_ir;

/// Whether the flags let hot code reach the optimising compiler.
bool may_optimize();

}  // namespace vm
