/// The conventions of our LLVM IR.
///
/// - A reference is a `ptr addrspace(1)`, which LLVM knows that a safepoint may move.
/// - An *atomic* load or store of one touches a gc::Slot, and gets its barrier once safepoints are explicit. Any other
///   touches a plain address in the thread.
/// - Operations with control flow of their own stay calls to a placeholder until optimisation is over.
/// - The line of an instruction's debug location is its MachineCode::Site.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include <cstdint>

namespace jit {

namespace placeholder {
inline constexpr llvm::StringLiteral kPoll = "minivm.poll";
inline constexpr llvm::StringLiteral kRoot = "minivm.root";
inline constexpr llvm::StringLiteral kNewObject = "minivm.new_object";
inline constexpr llvm::StringLiteral kNewArray = "minivm.new_array";
inline constexpr llvm::StringLiteral kIsSubtype = "minivm.is_subtype";
inline constexpr llvm::StringLiteral kFindItable = "minivm.find_itable";
}  // namespace placeholder

inline constexpr llvm::StringLiteral kSiteAttribute = "statepoint-id";
inline constexpr llvm::StringLiteral kLeafAttribute = "gc-leaf-function";

class Emitter : public llvm::IRBuilder<> {
public:
  using Values = llvm::ArrayRef<llvm::Value*>;

  explicit Emitter(llvm::Function& function) : IRBuilder(function.getContext()), function(function) {}

  llvm::Function& function;

  llvm::PointerType* reference_type() { return getPtrTy(1); }
  llvm::Value* thread() { return function.getArg(0); }
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(getContext(), "", &function); }

  /// Takes a pointer, or an i64 that holds a native one.
  llvm::Value* at(llvm::Value* base, std::int64_t offset) {
    return CreatePtrAdd(base->getType()->isPointerTy() ? base : CreateIntToPtr(base, getPtrTy()), getInt64(offset));
  }

  /// `probability` is that of going to `if_true`.
  void branch(llvm::Value* condition, llvm::BasicBlock* if_true, llvm::BasicBlock* if_false, double probability) {
    constexpr double kScale = 1 << 20;
    const auto weight = [](double share) { return static_cast<std::uint32_t>(share * kScale) + 1; };
    CreateCondBr(condition, if_true, if_false,
                 llvm::MDBuilder(getContext()).createBranchWeights(weight(probability), weight(1 - probability)));
  }

  llvm::CallInst* call(llvm::Value* target, llvm::Type* result, Values arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
    return CreateCall(llvm::FunctionType::get(result, types, false), target, arguments);
  }

  template <class Function>
  llvm::Value* address_of(Function* helper) {
    return CreateIntToPtr(getInt64(reinterpret_cast<std::uintptr_t>(helper)), getPtrTy());
  }

  /// Every call is one or the other.
  llvm::CallInst* as_safepoint(llvm::CallInst* call, std::uint32_t site) {
    call->addFnAttr(llvm::Attribute::get(getContext(), kSiteAttribute, std::to_string(site)));
    return call;
  }
  llvm::CallInst* as_leaf(llvm::CallInst* call) {
    call->addFnAttr(llvm::Attribute::get(getContext(), kLeafAttribute));
    return call;
  }

  /// For a helper that is declared preserve_most.
  template <class Function>
  llvm::CallInst* call_preserving(Function* helper, llvm::Type* result, Values arguments) {
    llvm::CallInst* made = call(address_of(helper), result, arguments);
    made->setCallingConv(llvm::CallingConv::PreserveMost);
    return made;
  }

  /// Moves the instruction and those after it to a new block, which it returns, and goes on in the old one.
  llvm::BasicBlock* split_before(llvm::Instruction* instruction) {
    llvm::BasicBlock* before = instruction->getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(instruction);
    before->getTerminator()->eraseFromParent();
    SetInsertPoint(before);
    return after;
  }
};

// The steps after optimisation, in order.

/// Makes every loop that may run for long poll for safepoints. Doing so last leaves loops free to be vectorised. One
/// that has a placeholder polls there.
void place_polls(llvm::Function& function);
void expand_placeholders(llvm::Function& function);
/// After calls have become statepoints, so that none can come between a barrier's test and its access.
void expand_barriers(llvm::Function& function);

}  // namespace jit
