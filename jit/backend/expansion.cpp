// The inline forms of the VM's own fast paths: gc/barriers/barriers.h, Heap::allocate, and two searches of vm::Class.
#include <llvm/IR/InstIterator.h>

#include "jit/backend/emitter.h"
#include "jit/runtime/helpers.h"
#include "vm/vm.h"

namespace jit {
namespace {

using llvm::AtomicOrdering;
using llvm::BasicBlock;
using llvm::Value;

/// Metadata on the result of an allocation.
constexpr llvm::StringLiteral kFresh = "minivm.fresh";

/// Replaces one instruction with blocks that each end by calling `finish`.
class Expansion : public Emitter {
public:
  explicit Expansion(llvm::Instruction& original)
      : Emitter(*original.getFunction()), original_(original), after_(split_before(&original)) {
    if (!original.getType()->isVoidTy()) result_ = llvm::PHINode::Create(original.getType(), 2, "", after_->begin());
  }
  ~Expansion() {
    if (result_) original_.replaceAllUsesWith(result_);
    original_.eraseFromParent();
  }

  llvm::PHINode* result() { return result_; }

  void finish(Value* result = nullptr) {
    if (result_) result_->addIncoming(result, GetInsertBlock());
    CreateBr(after_);
  }

  /// Goes on where the condition holds, and returns the block where it does not.
  BasicBlock* expect(Value* condition, double probability = 1) {
    BasicBlock* holds = new_block();
    BasicBlock* fails = new_block();
    branch(condition, holds, fails, probability);
    SetInsertPoint(holds);
    return fails;
  }

  Value* word_at(Value* base, std::int64_t offset) { return CreateLoad(getInt64Ty(), at(base, offset)); }
  Value* has_none_of(Value* bits, std::int64_t mask_offset) {
    return CreateIsNull(CreateAnd(bits, word_at(thread(), mask_offset)));
  }

private:
  llvm::Instruction& original_;
  BasicBlock* after_;
  llvm::PHINode* result_ = nullptr;
};

void expand_root(llvm::CallInst& call) {
  Emitter e(*call.getFunction());
  e.SetInsertPoint(&call);
  llvm::LoadInst* load = e.CreateLoad(e.reference_type(), call.getArgOperand(0));
  load->setOrdering(AtomicOrdering::Unordered);
  call.replaceAllUsesWith(load);
  call.eraseFromParent();
}

void expand_allocation(llvm::CallInst& call) {
  Expansion e(call);
  e.result()->setMetadata(kFresh, llvm::MDNode::get(e.getContext(), {}));
  Value* klass = call.getArgOperand(0);
  Value* length = call.arg_size() == 3 ? call.getArgOperand(2) : nullptr;
  Value* top = e.at(e.thread(), offsetof(vm::Thread, buffer_top));
  Value* object = e.CreateLoad(e.reference_type(), top);
  Value* next = e.CreatePtrAdd(object, call.getArgOperand(1));
  Value* end = e.CreateLoad(e.reference_type(), e.at(e.thread(), offsetof(vm::Thread, buffer_end)));

  BasicBlock* slow = e.expect(e.CreateICmpULE(next, end));
  e.CreateStore(next, top);
  Value* ahead = e.at(e.word_at(top, 0), gc::kLargestBuffer);
  e.CreateIntrinsic(llvm::Intrinsic::prefetch, {e.getPtrTy()}, {ahead, e.getInt32(0), e.getInt32(2), e.getInt32(1)});
  e.CreateStore(klass, object);  // with a lock word of zero
  if (length) e.CreateStore(length, e.at(object, gc::kArrayLengthOffset));
  e.finish(object);

  e.SetInsertPoint(slow);
  llvm::CallInst* made = length
                             ? e.call(e.address_of(helpers::new_array), e.reference_type(), {e.thread(), klass, length})
                             : e.call(e.address_of(helpers::new_object), e.reference_type(), {e.thread(), klass});
  made->addFnAttr(call.getFnAttr(kSiteAttribute));
  e.finish(made);
}

void expand_is_subtype(llvm::CallInst& call) {
  Expansion e(call);
  Value* klass = call.getArgOperand(0);
  Value* super = call.getArgOperand(1);
  BasicBlock* differs = e.expect(e.CreateICmpEQ(klass, super), 0.5);
  e.finish(e.getTrue());

  e.SetInsertPoint(differs);
  Value* depth =
      e.CreateZExt(e.CreateLoad(e.getInt8Ty(), e.at(super, offsetof(vm::Class, display_depth))), e.getInt64Ty());
  BasicBlock* search = e.expect(e.CreateICmpULT(depth, e.getInt64(vm::Class::kDisplaySize)), 0.9);
  Value* entry = e.CreateGEP(e.getInt64Ty(), e.at(klass, offsetof(vm::Class, display)), depth);
  e.finish(e.CreateICmpEQ(e.word_at(entry, 0), super));

  e.SetInsertPoint(search);
  e.finish(e.as_leaf(e.call_preserving(helpers::is_subtype, e.getInt1Ty(), {klass, super})));
}

void expand_find_itable(llvm::CallInst& call) {
  Expansion e(call);
  Value* hashed = e.CreateAdd(call.getArgOperand(0), call.getArgOperand(2));
  Value* occupant = e.word_at(hashed, offsetof(vm::Itable, interface));
  BasicBlock* is_other = e.expect(e.CreateICmpEQ(occupant, call.getArgOperand(1)), 0.9);
  e.finish(hashed);
  e.SetInsertPoint(is_other);
  BasicBlock* collides = e.expect(e.CreateIsNull(occupant), 0.6);
  e.finish(hashed);

  e.SetInsertPoint(collides);
  Value* first = e.word_at(call.getArgOperand(0), offsetof(vm::Class, itables));
  BasicBlock* before = e.GetInsertBlock();
  BasicBlock* loop = e.new_block();
  e.CreateBr(loop);

  e.SetInsertPoint(loop);
  llvm::PHINode* itable = e.CreatePHI(e.getInt64Ty(), 2);
  itable->addIncoming(first, before);
  Value* interface = e.word_at(itable, offsetof(vm::Itable, interface));
  BasicBlock* differs = e.expect(e.CreateICmpEQ(interface, call.getArgOperand(1)), 0.7);
  e.finish(itable);

  e.SetInsertPoint(differs);
  BasicBlock* at_end = e.expect(e.CreateIsNotNull(interface), 0.9);
  itable->addIncoming(e.CreateAdd(itable, e.getInt64(sizeof(vm::Itable))), e.GetInsertBlock());
  e.CreateBr(loop);
  e.SetInsertPoint(at_end);
  e.finish(itable);
}

void expand_coloured_load(llvm::LoadInst& load) {
  Expansion e(load);
  Value* slot = load.getPointerOperand();
  llvm::LoadInst* bits = e.CreateLoad(e.getInt64Ty(), slot);
  bits->setOrdering(AtomicOrdering::Acquire);
  BasicBlock* slow = e.expect(e.has_none_of(bits, offsetof(vm::Thread, load_bad)));
  e.finish(e.CreateIntToPtr(e.CreateLShr(bits, gc::kColourBits), e.reference_type()));

  e.SetInsertPoint(slow);
  e.finish(e.call_preserving(helpers::load_slow, e.reference_type(), {e.thread(), slot}));
}

/// Had there been a safepoint since the allocation, the slot would be reached through a relocated reference instead.
bool is_in_fresh_object(const Value* slot) {
  while (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(slot)) slot = step->getPointerOperand();
  return llvm::isa<llvm::PHINode>(slot) && llvm::cast<llvm::PHINode>(slot)->hasMetadata(kFresh);
}

/// The barriers that come before the store itself, and change nothing about it.
void announce_store(llvm::StoreInst& store, gc::Barriers barriers) {
  Value* slot = store.getPointerOperand();
  if (is_in_fresh_object(slot) && !barriers.in_new_objects) return;
  Emitter e(*store.getFunction());
  e.SetInsertPoint(&store);
  if (barriers.call)
    e.call_preserving(helpers::report_store, e.getVoidTy(), {e.thread(), slot, store.getValueOperand()});
  if (!barriers.cards) return;
  Value* index = e.CreateLShr(e.CreatePtrToInt(slot, e.getInt64Ty()), gc::Cards::kShift);
  e.CreateStore(e.getInt8(1), e.CreateIntToPtr(e.CreateAdd(index, e.getInt64(vm::heap().cards().base)), e.getPtrTy()));
}

void expand_coloured_store(llvm::StoreInst& store) {
  Expansion e(store);
  Value* slot = store.getPointerOperand();
  Value* value = store.getValueOperand();
  const bool is_volatile = store.getOrdering() == AtomicOrdering::SequentiallyConsistent;
  BasicBlock* slow =
      is_in_fresh_object(slot) ? nullptr : e.expect(e.has_none_of(e.word_at(slot, 0), offsetof(vm::Thread, store_bad)));
  Value* bits = e.CreateOr(e.CreateShl(e.CreatePtrToInt(value, e.getInt64Ty()), gc::kColourBits),
                           e.word_at(e.thread(), offsetof(vm::Thread, store_good)));
  e.CreateStore(bits, slot)
      ->setOrdering(is_volatile ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::Release);
  e.finish();
  if (!slow) return;

  e.SetInsertPoint(slow);
  e.call_preserving(helpers::store_slow, e.getVoidTy(), {e.thread(), slot, value});
  if (is_volatile) e.CreateFence(AtomicOrdering::SequentiallyConsistent);
  e.finish();
}

void expand_store(llvm::StoreInst& store, gc::Barriers barriers) {
  announce_store(store, barriers);
  if (barriers.colours) return expand_coloured_store(store);
  // Whoever finds the object in this slot must see its header.
  if (store.getOrdering() == AtomicOrdering::Unordered) store.setOrdering(AtomicOrdering::Release);
}

void expand_calls(llvm::Module& module, llvm::StringRef name, void (*expand)(llvm::CallInst&)) {
  if (llvm::Function* placeholder = module.getFunction(name))
    for (llvm::User* call : llvm::make_early_inc_range(placeholder->users())) expand(*llvm::cast<llvm::CallInst>(call));
}

}  // namespace

void expand_placeholders(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  expand_calls(module, placeholder::kRoot, expand_root);
  expand_calls(module, placeholder::kNewObject, expand_allocation);
  expand_calls(module, placeholder::kNewArray, expand_allocation);
  expand_calls(module, placeholder::kIsSubtype, expand_is_subtype);
  expand_calls(module, placeholder::kFindItable, expand_find_itable);
}

void expand_barriers(llvm::Function& function) {
  llvm::SmallVector<llvm::Instruction*> accesses;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(each) && each.isAtomic() &&
        llvm::getLoadStoreType(&each)->isPointerTy())
      accesses.push_back(&each);
  const gc::Barriers barriers = vm::heap().barriers();
  for (llvm::Instruction* access : accesses) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(access)) {
      if (barriers.colours) expand_coloured_load(*load);
    } else {
      expand_store(*llvm::cast<llvm::StoreInst>(access), barriers);
    }
  }
}

}  // namespace jit
