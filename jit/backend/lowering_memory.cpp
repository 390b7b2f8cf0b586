#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/ModRef.h>

#include <cstring>

#include "jit/backend/lowering.h"

namespace jit {
namespace {

using llvm::AtomicOrdering;

/// A boolean is a byte in memory.
Type stored_type(const Node& node) { return node.access.type == Type::boolean ? Type::byte : node.access.type; }

bool reads_header(const Node& node) {
  return node.access.alias == kVmMemory && node.inputs[0]->type == Type::reference && node.type == Type::int_;
}

AtomicOrdering ordering_of(const Node& node) {
  switch (node.access.order) {
    case Order::sequential: return AtomicOrdering::SequentiallyConsistent;
    case Order::acquire_release: return node.op == Op::load ? AtomicOrdering::Acquire : AtomicOrdering::Release;
    default: break;
  }
  const bool is_slot = node.access.type == Type::reference && node.inputs[0]->op != Op::thread;
  return is_slot ? AtomicOrdering::Unordered : AtomicOrdering::NotAtomic;
}

}  // namespace

llvm::Value* Lowering::address(const Node& node) {
  llvm::Value* address = e_.at(input(node, 0), node.bits);
  if (node.inputs[1]->is_constant(0)) return address;
  // An int is an array index, which is known not to be negative.
  llvm::Value* index = e_.CreateZExt(input(node, 1), e_.getInt64Ty(), "", true);
  llvm::Type* element = e_.getIntNTy(8 << node.access.index_shift);
  return node.access.alias == kAnyMemory ? e_.CreateGEP(element, address, index)
                                         : e_.CreateInBoundsGEP(element, address, index);
}

template <class Instruction>
void Lowering::describe(Instruction& instruction, const Node& node) {
  instruction.setOrdering(ordering_of(node));
  instruction.setVolatile(node.access.order == Order::opaque);
  if (node.access.order == Order::unchecked) instruction.setAlignment(llvm::Align(1));
  if (node.access.alias == kAnyMemory) return;

  llvm::MDNode*& tag = alias_tags_[node.access.alias];
  if (!tag) {
    llvm::MDBuilder metadata(e_.getContext());
    llvm::MDNode* type =
        metadata.createTBAAScalarTypeNode(std::to_string(alias_tags_.size()), metadata.createTBAARoot("memory"));
    tag = metadata.createTBAAStructTagNode(type, type, 0);
  }
  instruction.setMetadata(llvm::LLVMContext::MD_tbaa, tag);
}

llvm::Value* Lowering::load(const Node& node) {
  llvm::LoadInst* load = e_.CreateLoad(type_of(stored_type(node)), address(node));
  describe(*load, node);
  if (node.access.order == Order::immutable)
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(e_.getContext(), {}));
  if (reads_header(node)) {
    // Neither a length nor a class word is negative.
    load->setMetadata(llvm::LLVMContext::MD_range,
                      llvm::MDBuilder(e_.getContext()).createRange(llvm::APInt(32, 0), llvm::APInt(32, 1U << 31)));
  }
  return widen(load, node.access.type);
}

llvm::Value* Lowering::store(const Node& node) {
  llvm::Value* value = input(node, 2);
  if (value->getType()->isIntegerTy()) value = e_.CreateTrunc(value, type_of(stored_type(node)));
  describe(*e_.CreateStore(value, address(node)), node);
  return nullptr;
}

llvm::Value* Lowering::update(const Node& node) {
  constexpr auto kOrdering = AtomicOrdering::SequentiallyConsistent;
  llvm::Value* target = address(node);
  if (node.op != Op::compare_exchange) {
    const auto operation = node.op == Op::exchange ? llvm::AtomicRMWInst::Xchg : llvm::AtomicRMWInst::Add;
    return e_.CreateAtomicRMW(operation, target, input(node, 2), {}, kOrdering);
  }
  const auto swap = [&] {
    return e_.CreateExtractValue(
        e_.CreateAtomicCmpXchg(target, input(node, 2), input(node, 3), {}, kOrdering, kOrdering), 0);
  };
  if (node.bits != offsetof(vm::Object, lock_word)) return swap();

  // A swap that fails, as for a lock that is nested or has a hash, costs as much as one that succeeds.
  llvm::Value* seen = e_.CreateLoad(e_.getInt32Ty(), target, true);
  llvm::BasicBlock* looked = e_.GetInsertBlock();
  llvm::BasicBlock* swapping = e_.new_block();
  llvm::BasicBlock* done = e_.new_block();
  e_.branch(e_.CreateICmpEQ(seen, input(node, 2)), swapping, done, 0.99);
  e_.SetInsertPoint(swapping);
  llvm::Value* swapped = swap();
  e_.CreateBr(done);
  e_.SetInsertPoint(done);
  llvm::PHINode* found = e_.CreatePHI(e_.getInt32Ty(), 2);
  found->addIncoming(seen, looked);
  found->addIncoming(swapped, swapping);
  return found;
}

/// Not LLVM's intrinsic, which cannot become a call for pointers in the references' address space.
llvm::Value* Lowering::copy(const Node& node) {
  const llvm::SmallVector<llvm::Value*> values = inputs(node);
  llvm::CallInst* call =
      e_.call(e_.address_of(std::memmove), e_.getVoidTy(),
              {e_.CreatePtrAdd(values[2], values[3]), e_.CreatePtrAdd(values[0], values[1]), values[4]});
  call->setMemoryEffects(llvm::MemoryEffects::argMemOnly());
  return e_.as_leaf(call);
}

llvm::Value* Lowering::fence(Order order) {
  return e_.CreateFence(order == Order::sequential ? AtomicOrdering::SequentiallyConsistent
                        : order == Order::plain    ? AtomicOrdering::Release
                                                   : AtomicOrdering::AcquireRelease);
}

llvm::Value* Lowering::keep_alive(llvm::Value* reference) {
  auto* type = llvm::FunctionType::get(e_.getVoidTy(), {reference->getType()}, false);
  return e_.as_leaf(e_.CreateCall(llvm::InlineAsm::get(type, "", "r", true), {reference}));
}

llvm::CallInst* Lowering::call_placeholder(llvm::StringRef name, Type result, Emitter::Values arguments,
                                           llvm::MemoryEffects effects) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  auto* function =
      llvm::cast<llvm::Function>(e_.function.getParent()
                                     ->getOrInsertFunction(name, llvm::FunctionType::get(type_of(result), types, false))
                                     .getCallee());
  function->setMemoryEffects(effects);
  function->setDoesNotThrow();
  function->setWillReturn();
  return e_.CreateCall(function, arguments);
}

/// It pretends to read what safepoints write: loading the root again after one is cheaper than a spill.
llvm::Value* Lowering::root(const gc::Slot* slot) {
  llvm::CallInst* call = call_placeholder(placeholder::kRoot, Type::reference, {e_.address_of(slot)},
                                          llvm::MemoryEffects::inaccessibleMemOnly(llvm::ModRefInfo::Ref));
  call->getCalledFunction()->setSpeculatable();
  call->addRetAttr(llvm::Attribute::NonNull);
  return call;
}

llvm::Value* Lowering::allocate(const Node& node) {
  llvm::CallInst* call = call_placeholder(node.inputs.size() == 3 ? placeholder::kNewArray : placeholder::kNewObject,
                                          Type::reference, inputs(node), llvm::MemoryEffects::inaccessibleMemOnly());
  call->addRetAttr(llvm::Attribute::NoAlias);
  return e_.as_safepoint(call, site_of(node.state));
}

llvm::Value* Lowering::poll(const Node& node) {
  return e_.as_safepoint(
      call_placeholder(placeholder::kPoll, Type::void_, {}, llvm::MemoryEffects::inaccessibleMemOnly()),
      site_of(node.state));
}

llvm::Value* Lowering::query(llvm::StringRef name, const Node& node) {
  return call_placeholder(name, node.type, inputs(node), llvm::MemoryEffects::none());
}

}  // namespace jit
