#include "jit/backend/backend.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <mutex>

#include "jit/backend/linker.h"
#include "jit/backend/lowering.h"
#include "jit/backend/stack_maps.h"
#include "support/fatal.h"
#include "vm/compilation/flags.h"

namespace jit {
namespace {

// A fraction of -O2: inlining and the hoisting of guards have been done, and Java has no stack variables to promote.
constexpr const char* kOptimization =
    "function(simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,"
    "simplifycfg,loop-mssa(licm,loop-rotate,licm,simple-loop-unswitch),gvn,instcombine<no-verify-fixpoint>,"
    "loop(indvars,loop-deletion,loop-unroll-full),dse,simplifycfg,loop-vectorize,loop-load-elim,"
    "instcombine<no-verify-fixpoint>,simplifycfg)";

// Dropping the relocations that nothing uses is what keeps a call's dead arguments out of the stack maps.
constexpr const char* kSafepoints = "rewrite-statepoints-for-gc,function(dce)";

void initialize_llvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Scheduling after register allocation takes time, and gains nothing on a processor that reorders anyway.
    // Moving integers into mask registers takes quadratic time. So does CodeGenPrepare, which starts again after
    // each change unless the function counts as huge.
    const std::array options{"minivm", "-disable-post-ra", "-disable-x86-domain-reassignment", "-cgpp-huge-func=0"};
    llvm::cl::ParseCommandLineOptions(options.size(), options.data());
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
    llvm::InitializeNativeTargetDisassembler();
  });
}

std::unique_ptr<llvm::TargetMachine> host_machine() {
  initialize_llvm();
  const std::string triple = llvm::sys::getProcessTriple();
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  support::check(target != nullptr, error);

  llvm::SubtargetFeatures features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) features.AddFeature(feature.first(), feature.second);
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, llvm::sys::getHostCPUName(), features.getString(), {}, llvm::Reloc::PIC_, llvm::CodeModel::Small));
}

void run_passes(llvm::Module& module, llvm::TargetMachine& target, const char* passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  llvm::cantFail(llvm::unwrap(
      LLVMRunPasses(llvm::wrap(&module), passes, reinterpret_cast<LLVMTargetMachineRef>(&target), options)));
  LLVMDisposePassBuilderOptions(options);
}

std::unique_ptr<llvm::MemoryBuffer> emit_object(llvm::Module& module, llvm::TargetMachine& target) {
  llvm::SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  support::check(!target.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile),
                 "LLVM cannot emit code for this machine");
  passes.run(module);
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes), false);
}

/// Empty if there is none of that name.
llvm::StringRef section_of(const llvm::MemoryBuffer& object, llvm::StringRef name) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createELFObjectFile(object));
  for (const llvm::object::SectionRef& section : file->sections())
    if (llvm::cantFail(section.getName()) == name) return llvm::cantFail(section.getContents());
  return {};
}

/// A signal handler calls this, but only for a fault in compiled code, which holds no lock.
std::size_t measure_instruction(const std::uint8_t* instruction) {
  constexpr std::size_t kLongestInstruction = 15;
  LLVMDisasmContextRef disassembler =
      LLVMCreateDisasm(llvm::sys::getProcessTriple().c_str(), nullptr, 0, nullptr, nullptr);
  char text = 0;
  const std::size_t length =
      LLVMDisasmInstruction(disassembler, const_cast<std::uint8_t*>(instruction), kLongestInstruction, 0, &text, 1);
  LLVMDisasmDispose(disassembler);
  return length;
}

}  // namespace

void allow_skipping_instructions(MachineCode& code) {
  initialize_llvm();
  code.measure_instruction = measure_instruction;
}

Backend::Backend() : target_(host_machine()), linker_(std::make_unique<Linker>()) {}

Backend::~Backend() = default;

std::span<std::byte> Backend::generate(Graph& graph, vm::Compilation& compilation, MachineCode& code, bool prints_ir) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module(fmt::format("method{}", ++function_count_), context);
  module.setTargetTriple(target_->getTargetTriple().str());
  // References are non-integral: LLVM must not turn one into a number that a safepoint would leave stale.
  module.setDataLayout(target_->createDataLayout().getStringRepresentation() + "-ni:1");

  llvm::Function& function = Lowering::lower(graph, compilation, code, module);
  if (*vm::compile_eagerly)
    support::check(!llvm::verifyFunction(function, &llvm::errs()), "the compiler made malformed IR");
  run_passes(module, *target_, kOptimization);
  if (prints_ir) function.print(llvm::errs());
  place_polls(function);
  llvm::StripDebugInfo(module);
  expand_placeholders(function);
  run_passes(module, *target_, kSafepoints);
  expand_barriers(function);

  std::unique_ptr<llvm::MemoryBuffer> object = emit_object(module, *target_);
  // The linker would drop the stack maps. Their offsets are relative to the function, so they need no linking.
  if (const llvm::StringRef maps = section_of(*object, ".llvm_stackmaps"); !maps.empty())
    read_stack_maps({maps.bytes_begin(), maps.bytes_end()}, code);
  const std::size_t size = section_of(*object, ".text").size();
  const Linker::Linked linked = linker_->link(std::move(object), module.getName());
  if (!linked.entry) return {};
  code.place(linked.block, {linked.entry, size});
  return {linked.entry, size};
}

}  // namespace jit
