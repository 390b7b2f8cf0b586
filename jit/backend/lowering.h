/// Translates a graph into LLVM IR, node by node.
#pragma once

#include <map>
#include <vector>

#include "jit/backend/emitter.h"
#include "jit/runtime/machine_code.h"
#include "jit/ssa/descriptions.h"

namespace jit {

class Lowering {
public:
  /// Adds the compilation's function to the module, and its sites and exits to `code`.
  static llvm::Function& lower(Graph& graph, vm::Compilation& compilation, MachineCode& code, llvm::Module& module);

private:
  Lowering(Graph& graph, vm::Compilation& compilation, MachineCode& code, llvm::Function& function);

  // lowering.cpp
  void lower_blocks();
  llvm::Value* lower(const Node& node);
  llvm::Value* value_of(const Node* node);
  llvm::Value* input(const Node& node, std::size_t index) { return value_of(node.inputs[index]); }
  llvm::SmallVector<llvm::Value*> inputs(const Node& node);
  llvm::Value* parameter(const Node& node);
  llvm::Value* guard(const Node& node);
  llvm::Value* assumptions_hold();
  llvm::BasicBlock* exit_for(const Node& node);
  llvm::Value* call_method(const Node& node);
  llvm::CallInst* call_helper(const Node& node);
  void end_block(const Node& node);
  MachineCode::Site site_of(const FrameState* state) { return descriptions_.site_of(state); }

  /// Between a value and the form in which it is passed: floats and doubles travel as integers.
  llvm::Value* to_word(llvm::Value* value);
  llvm::Value* from_word(llvm::Value* word, Type type) { return e_.CreateBitCast(word, type_of(type)); }
  llvm::Type* type_of(Type type) { return type_of(e_.getContext(), type); }
  static llvm::Type* type_of(llvm::LLVMContext& context, Type type);
  static llvm::Type* word_type_of(llvm::LLVMContext& context, Type type);

  // lowering_arithmetic.cpp
  llvm::Value* arithmetic(const Node& node);
  llvm::Value* divide(const Node& node);
  llvm::Value* saturate(llvm::Value* real, llvm::Type* whole);
  llvm::Value* convert(llvm::Value* value, Type from, Type to);
  llvm::Value* compare(const Node& node);
  llvm::Value* test(const Node& node);
  llvm::Value* builtin(const Node& node);
  llvm::Value* widen(llvm::Value* value, Type from);

  // lowering_memory.cpp
  llvm::Value* address(const Node& node);
  template <class Instruction>
  void describe(Instruction& instruction, const Node& node);
  llvm::Value* load(const Node& node);
  llvm::Value* store(const Node& node);
  llvm::Value* update(const Node& node);
  llvm::Value* copy(const Node& node);
  llvm::Value* fence(Order order);
  llvm::Value* keep_alive(llvm::Value* reference);
  llvm::Value* root(const gc::Slot* slot);
  llvm::Value* allocate(const Node& node);
  llvm::Value* poll(const Node& node);
  llvm::CallInst* call_placeholder(llvm::StringRef name, Type result, Emitter::Values arguments,
                                   llvm::MemoryEffects effects);
  llvm::Value* query(llvm::StringRef name, const Node& node);

  Graph& graph_;
  vm::Compilation& compilation_;
  Descriptions descriptions_;
  Emitter e_;

  std::vector<llvm::Value*> values_;       ///< by node id
  std::vector<llvm::BasicBlock*> starts_;  ///< by block id
  std::vector<llvm::BasicBlock*> ends_;    ///< the same; guards split a block
  std::map<std::pair<const FrameState*, vm::DeoptReason>, llvm::BasicBlock*> exits_;
  std::map<Alias, llvm::MDNode*> alias_tags_;
};

}  // namespace jit
