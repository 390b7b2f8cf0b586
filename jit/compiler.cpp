// The stages of a compilation, and the library's entry point.
#include "vm/compilation/compiler.h"

#include <fmt/core.h>

#include <utility>

#include "jit/backend/backend.h"
#include "jit/frontend/parser.h"
#include "jit/quick/backend.h"
#include "jit/quick/llvm_cost.h"
#include "jit/ssa/passes.h"
#include "vm/compilation/flags.h"

namespace jit {
namespace {

/// LLVM would need many seconds for more.
constexpr std::size_t kMaxInstructions = 10'000;
constexpr std::size_t kMaxNodes = 30'000;

void optimize(Graph& graph, vm::Compilation& compilation) {
  remove_redundant_phis(graph);
  if (*vm::escape_analysis) replace_objects_by_scalars(graph);
  if (compilation.may_hoist_checks) hoist_checks(graph);
  spare_entry_checks(graph);
  remove_repetitions(graph);
  remove_dead_nodes(graph);
  thread_jumps(graph);
  remove_repetitions(graph);
  rely_on_assumptions(graph, compilation.assumptions);
  compilation.node_count = remove_dead_nodes(graph);
}

class Optimizer final : public vm::Compiler {
public:
  void compile(vm::Thread& thread, vm::Compilation& compilation) override {
    if (compilation.code.code.instructions.size() > kMaxInstructions) return;
    std::optional<Graph> parsed;
    std::vector<Node*> constants;
    // Code begins by checking its keeper, so a change of keeper means starting again.
    for (const vm::Class* keeper = nullptr; std::exchange(keeper, compilation.keeper) != compilation.keeper;)
      constants = parse(thread, compilation, parsed.emplace());
    Graph& graph = *parsed;
    {
      const vm::Stopped stopped(thread);
      optimize(graph, compilation);
    }
    if (compilation.node_count > kMaxNodes) return;
    retain_constants(thread, graph, constants, compilation);

    const vm::Stopped stopped(thread);
    const bool prints_ir = !vm::print_ir->empty() && compilation.name().find(*vm::print_ir) != std::string::npos;
    if (prints_ir) fmt::print(stderr, "{}\n{}", compilation.name(), to_text(graph));
    auto code = std::make_unique<MachineCode>(compilation.roots.array(), locked_constants(graph));
    if (graph.tests_for_faults) allow_skipping_instructions(*code);
    compilation.is_quick =
        (compilation.is_quick || !quick::is_affordable_for_llvm(graph)) && quick::Backend::is_supported();
    if (compilation.is_quick && compilation.predecessor) return;
    const std::span<std::byte> instructions = compilation.is_quick
                                                  ? quick_.generate(graph, compilation, *code)
                                                  : llvm().generate(graph, compilation, *code, prints_ir);
    if (instructions.empty()) return;
    compilation.machine_code = std::move(code);
    compilation.entry = instructions.data();
    compilation.code_size = instructions.size();
  }

private:
  Backend& llvm() { return llvm_ ? *llvm_ : llvm_.emplace(); }

  quick::Backend quick_;
  std::optional<Backend> llvm_;
};

}  // namespace
}  // namespace jit

vm::Compiler* vm::minivm_create_compiler() { return new jit::Optimizer; }
