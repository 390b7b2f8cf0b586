#include "vm/compilation/flags.h"

namespace vm {

support::Flag<bool> use_compiler{"UseCompiler", true, "Compile hot methods to machine code (-Xint turns this off)"};
support::Flag<bool> compile_eagerly{"CompileEagerly", false,
                                    "Compile at a low threshold, and wait for each compilation (-Xcomp)"};
support::Flag<std::int64_t> compile_threshold{
    "CompileThreshold", 5000, 1, 100'000'000,
    "Calls after which a method is optimised; ten loop iterations count as one"};
support::Flag<bool> use_baseline{"TieredCompilation", true,
                                 "Run warm methods as baseline code until they are optimised"};
support::Flag<std::int64_t> baseline_threshold{
    "BaselineThreshold", 200, 1, 100'000'000,
    "Calls after which a method gets baseline code; four loop iterations count as one"};
support::Flag<bool> quick_code_first{"QuickCodeFirst", true,
                                     "Give optimised methods quick code first, and LLVM only the busiest"};
support::Flag<std::int64_t> llvm_threshold{
    "LLVMThreshold", 500'000, 0, 1'000'000'000,
    "Operations that quick code runs, for each that it has, before LLVM compiles it again; 0 means never"};
support::Flag<bool> escape_analysis{"DoEscapeAnalysis", true,
                                    "Neither allocate nor lock objects that never leave a compiled method"};
support::Flag<bool> print_compilation{"PrintCompilation", false,
                                      "Print a line for each compilation and deoptimisation"};
support::Flag<bool> stress_deopt{"StressDeopt", false, "Make compiled code fail its guards at random"};
support::Flag<std::string> print_ir{"PrintIR", "",
                                    "Print the SSA form and LLVM IR of methods whose Class::name contains this text"};

namespace {

support::Flag<std::int64_t> highest_level{"TieredStopAtLevel", 4, 0, 4,
                                          "0 only interprets, 1 to 3 stop at baseline code, and 4 optimises"};

const support::FlagCheck stop_at_interpreter{[](support::Problems&) {
  if (*highest_level == 0) use_compiler.set(false);
}};

const support::FlagCheck lower_threshold{[](support::Problems&) {
  // Low enough to compile most of what a short program runs, high enough that it still ends within a minute.
  if (*compile_eagerly) compile_threshold.set_default(100);
}};

}  // namespace

bool may_optimize() { return *use_compiler && (*highest_level == 4 || !*use_baseline); }

}  // namespace vm
