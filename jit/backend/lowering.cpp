#include "jit/backend/lowering.h"

#include <llvm/IR/DIBuilder.h>

#include <algorithm>

namespace jit {
namespace {

/// Debug locations are the one annotation that LLVM keeps through every transformation. Nothing is emitted for them.
void enable_locations(llvm::Function& function) {
  llvm::DIBuilder debug(*function.getParent());
  llvm::DIFile* file = debug.createFile("sites", "");
  debug.createCompileUnit(llvm::dwarf::DW_LANG_Java, file, "", true, "", 0, "", llvm::DICompileUnit::NoDebug);
  function.setSubprogram(debug.createFunction(file, "", "", file, 0, debug.createSubroutineType({}), 0,
                                              llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  debug.finalize();
}

constexpr std::int64_t extra_argument_offset(std::size_t number) {
  return static_cast<std::int64_t>(offsetof(vm::Thread, extra_arguments) +
                                   (number - vm::kRegisterArguments) * sizeof(vm::Word));
}

}  // namespace

llvm::Function& Lowering::lower(Graph& graph, vm::Compilation& compilation, MachineCode& code, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  const vm::Method& method = compilation.code.method;
  std::vector<llvm::Type*> parameters(compilation.loop ? 2 : 1, llvm::PointerType::get(context, 0));
  for (const Type type : method.argument_types())
    if (!compilation.loop && parameters.size() <= vm::kRegisterArguments)
      parameters.push_back(word_type_of(context, type));

  auto* type = llvm::FunctionType::get(word_type_of(context, method.result), parameters, false);
  llvm::Function& function = *llvm::Function::Create(type, llvm::Function::ExternalLinkage, module.getName(), module);
  function.setGC("statepoint-example");
  function.setDoesNotThrow();
  function.addFnAttr("frame-pointer", "all");
  function.addFnAttr("no-realign-stack");  // so that every slot is at a fixed distance from the frame pointer
  function.addFnAttr("disable-tail-calls", "true");
  // Wider vectors need a longer loop to pay off, and slow some processors' clocks.
  function.addFnAttr("prefer-vector-width", "256");
  enable_locations(function);

  Lowering(graph, compilation, code, function).lower_blocks();
  return function;
}

Lowering::Lowering(Graph& graph, vm::Compilation& compilation, MachineCode& code, llvm::Function& function)
    : graph_(graph),
      compilation_(compilation),
      descriptions_(compilation, code),
      e_(function),
      values_(graph.node_count()),
      starts_(graph.block_count()),
      ends_(graph.block_count()) {}

llvm::Type* Lowering::type_of(llvm::LLVMContext& context, Type type) {
  switch (type) {
    case Type::void_: return llvm::Type::getVoidTy(context);
    case Type::boolean: return llvm::Type::getInt1Ty(context);
    case Type::float_: return llvm::Type::getFloatTy(context);
    case Type::double_: return llvm::Type::getDoubleTy(context);
    case Type::reference: return llvm::PointerType::get(context, 1);
    default: return llvm::Type::getIntNTy(context, 8 << classfile::size_shift(type));
  }
}

llvm::Type* Lowering::word_type_of(llvm::LLVMContext& context, Type type) {
  return type_of(context, type == Type::float_    ? Type::int_
                          : type == Type::double_ ? Type::long_
                                                  : classfile::widened(type));
}

llvm::Value* Lowering::to_word(llvm::Value* value) {
  const llvm::Type* type = value->getType();
  return type->isFloatingPointTy() ? e_.CreateBitCast(value, e_.getIntNTy(type->getScalarSizeInBits())) : value;
}

void Lowering::lower_blocks() {
  const std::vector<Block*> blocks = graph_.reverse_postorder();
  for (const Block* block : blocks) starts_[block->id] = e_.new_block();
  for (const Block* block : blocks) {
    e_.SetInsertPoint(starts_[block->id]);
    e_.SetCurrentDebugLocation(
        llvm::DILocation::get(e_.getContext(), site_of(block->position), 0, e_.function.getSubprogram()));
    for (const Node* node : block->nodes) values_[node->id] = lower(*node);
    ends_[block->id] = e_.GetInsertBlock();
  }

  for (const Block* block : blocks) {
    for (const Node* phi : block->nodes) {
      if (phi->op != Op::phi) break;
      for (std::size_t i = 0; i < phi->inputs.size(); ++i) {
        llvm::BasicBlock* from = ends_[block->predecessors[i]->id];
        e_.SetInsertPoint(from->getTerminator());
        llvm::cast<llvm::PHINode>(values_[phi->id])->addIncoming(input(*phi, i), from);
      }
    }
  }
}

llvm::Value* Lowering::lower(const Node& node) {
  switch (node.op) {
    case Op::parameter: return parameter(node);
    case Op::phi: return e_.CreatePHI(type_of(node.type), node.inputs.size());
    case Op::refine: return input(node, 0);
    case Op::arithmetic: return arithmetic(node);
    case Op::test: return test(node);
    case Op::builtin: return builtin(node);
    case Op::is_subtype: return query(placeholder::kIsSubtype, node);
    case Op::find_itable: return query(placeholder::kFindItable, node);
    case Op::load: return load(node);
    case Op::store: return store(node);
    case Op::exchange:
    case Op::fetch_add:
    case Op::compare_exchange: return update(node);
    case Op::fence: return fence(node.access.order);
    case Op::copy: return copy(node);
    case Op::keep_alive: return keep_alive(input(node, 0));
    case Op::guard: return guard(node);
    case Op::tally: return nullptr;
    case Op::poll: return poll(node);
    case Op::allocate: return allocate(node);
    case Op::call: return call_method(node);
    case Op::call_runtime: return e_.as_safepoint(call_helper(node), site_of(node.state));
    case Op::call_leaf: return e_.as_leaf(call_helper(node));
    default: end_block(node); return nullptr;
  }
}

llvm::Value* Lowering::value_of(const Node* node) {
  if (node->op == Op::object) return root(node->root);
  if (node->op == Op::thread) return e_.thread();
  if (node->op != Op::constant) return values_[node->id];
  if (node->type == Type::reference) return llvm::ConstantPointerNull::get(e_.reference_type());
  return from_word(e_.getIntN(type_of(node->type)->getScalarSizeInBits(), node->bits), node->type);
}

llvm::SmallVector<llvm::Value*> Lowering::inputs(const Node& node) {
  llvm::SmallVector<llvm::Value*> values;
  for (const Node* each : node.inputs) values.push_back(value_of(each));
  return values;
}

// Loads and stores of arguments are volatile, which keeps them next to the call.
llvm::Value* Lowering::parameter(const Node& node) {
  if (compilation_.loop)
    return e_.CreateLoad(type_of(node.type), e_.at(e_.function.getArg(1), node.bits * std::int64_t{sizeof(vm::Word)}),
                         true);
  if (node.bits < vm::kRegisterArguments) return from_word(e_.function.getArg(node.bits + 1), node.type);
  return e_.CreateLoad(type_of(node.type), e_.at(e_.thread(), extra_argument_offset(node.bits)), true);
}

llvm::Value* Lowering::call_method(const Node& node) {
  const llvm::SmallVector<llvm::Value*> values = inputs(node);
  llvm::Value* method = values[0];
  llvm::SmallVector<llvm::Value*> arguments(vm::kRegisterArguments + 2, llvm::UndefValue::get(e_.getInt64Ty()));
  arguments.front() = e_.thread();
  arguments.back() = method;
  for (std::size_t number = 0; number + 1 < values.size(); ++number) {
    if (number < vm::kRegisterArguments) {
      arguments[number + 1] = to_word(values[number + 1]);
    } else {
      e_.CreateStore(values[number + 1], e_.at(e_.thread(), extra_argument_offset(number)), true);
    }
  }
  llvm::Value* entry = e_.CreateLoad(e_.getPtrTy(), e_.at(method, offsetof(vm::Method, entry)));
  llvm::CallInst* call = e_.call(entry, word_type_of(e_.getContext(), node.type), arguments);
  return from_word(e_.as_safepoint(call, site_of(node.state)), node.type);
}

llvm::CallInst* Lowering::call_helper(const Node& node) {
  llvm::SmallVector<llvm::Value*> arguments = inputs(node);
  arguments.insert(arguments.begin(), e_.thread());
  return e_.call(e_.address_of(node.pointer<void>()), type_of(node.type), arguments);
}

llvm::Value* Lowering::assumptions_hold() {
  return e_.CreateIsNull(e_.CreateLoad(e_.getInt8Ty(), e_.address_of(&compilation_.assumptions.have_fallen), true));
}

llvm::Value* Lowering::guard(const Node& node) {
  llvm::BasicBlock* passed = e_.new_block();
  e_.branch(node.tests_assumptions() ? assumptions_hold() : input(node, 0), passed, exit_for(node), 1);
  e_.SetInsertPoint(passed);
  return node.refined_value() ? value_of(node.refined_value()) : nullptr;
}

llvm::BasicBlock* Lowering::exit_for(const Node& node) {
  llvm::BasicBlock*& block = exits_[{node.state, node.reason}];
  if (block) return block;
  const llvm::IRBuilderBase::InsertPointGuard restore(e_);
  block = e_.new_block();
  e_.SetInsertPoint(block);

  const Descriptions::Exit& exit = descriptions_.exit_of(node);
  llvm::SmallVector<llvm::Value*> arguments{e_.thread(), e_.address_of(exit.description)};
  for (const Node* argument : exit.arguments) arguments.push_back(to_word(value_of(argument)));
  llvm::Type* result = e_.function.getReturnType();
  auto* type = llvm::FunctionType::get(result, {e_.getPtrTy(), e_.getPtrTy()}, true);
  llvm::CallInst* call = e_.as_leaf(e_.CreateCall(type, e_.address_of(deoptimize), arguments));
  call->addFnAttr(llvm::Attribute::Cold);
  call->addFnAttr(llvm::Attribute::NoMerge);
  result->isVoidTy() ? e_.CreateRetVoid() : e_.CreateRet(call);
  return block;
}

void Lowering::end_block(const Node& node) {
  const auto successor = [&](std::size_t index) { return starts_[node.block->successors[index]->id]; };
  llvm::Type* result = e_.function.getReturnType();
  switch (node.op) {
    case Op::jump: e_.CreateBr(successor(0)); break;
    case Op::branch: e_.branch(input(node, 0), successor(0), successor(1), node.probability); break;
    case Op::deoptimize: e_.CreateBr(exit_for(node)); break;
    case Op::switch_: {
      llvm::SwitchInst* choice = e_.CreateSwitch(input(node, 0), successor(node.inputs.size() - 1));
      for (std::size_t i = 1; i < node.inputs.size(); ++i)
        choice->addCase(llvm::cast<llvm::ConstantInt>(input(node, i)), successor(i - 1));
      break;
    }
    default:
      if (result->isVoidTy()) {
        e_.CreateRetVoid();
      } else {
        // Not poison, which LLVM could replace with the garbage result of a call that threw, and keep that alive.
        e_.CreateRet(node.inputs.empty() ? llvm::Constant::getNullValue(result) : to_word(input(node, 0)));
      }
  }
}

}  // namespace jit
