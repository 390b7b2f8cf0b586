// Calls: finding the target, and deciding whether to inline it.
#include <algorithm>

#include "jit/frontend/intrinsics.h"
#include "jit/frontend/parser.h"
#include "jit/runtime/helpers.h"
#include "vm/classes/constants.h"
#include "vm/classes/dispatch.h"
#include "vm/compilation/history.h"
#include "vm/execution/method_handles.h"

namespace jit {
namespace {

using Bytecode = classfile::Op;

// Sizes of methods are in instructions of the register form.
constexpr std::size_t kTrivialSize = 8;
constexpr std::size_t kSmallSize = 24;
constexpr std::size_t kHotSize = 160;
constexpr double kWarmFrequency = 0.02;
constexpr double kHotFrequency = 0.15;
constexpr int kMaxDepth = 12;
/// LLVM's time grows faster than the graph. Past the first limit only trivial and @ForceInline methods are inlined.
constexpr std::size_t kNodeBudget = 2500;
constexpr std::size_t kNodeLimit = 6000;
/// Next to a method that came to this many nodes, a call costs little.
constexpr std::size_t kLargeCalleeNodes = 500;

/// Null if a call on this class would fail.
vm::Method* selected_for(vm::Class& receiver, vm::Method& resolved, const vm::Class* interface) {
  return vm::may_receive(receiver, resolved, interface) ? vm::find_selected(receiver, resolved) : nullptr;
}

bool is_only_implementation(const vm::Method& method) {
  return method.dispatch_index != vm::Method::kNoIndex && !method.holder->is_interface() &&
         !method.is(classfile::kAbstract) && !method.is_overridden;
}

/// Null unless the method is Integer.valueOf(int) or one of its kin that have a cache.
const vm::Field* field_boxed_by(const vm::Method& method) {
  static constexpr std::pair<std::string_view, std::string_view> kBoxes[] = {{"java/lang/Integer", "(I)"},
                                                                             {"java/lang/Long", "(J)"},
                                                                             {"java/lang/Short", "(S)"},
                                                                             {"java/lang/Character", "(C)"}};
  if (method.name != "valueOf") return nullptr;
  for (const auto& [klass, parameters] : kBoxes)
    if (method.holder->is_boot_class(klass) && method.descriptor.starts_with(parameters))
      return method.holder->declared_field("value");
  return nullptr;
}

std::int64_t table_offset(const vm::Method& method) {
  return std::int64_t{method.dispatch_index} * std::int64_t{sizeof(vm::Method*)};
}

}  // namespace

void Parser::invoke() {
  const Bytecode op = instruction().op;
  Values values = arguments();
  if (instruction().has_receiver()) values[0] = non_null(values[0]);

  Node* result = nullptr;
  if (step().dispatch == vm::Dispatch::dynamic) {
    const vm::DynamicCall& site = *step().linked<vm::DynamicCall>();
    if (site.appendix) values.push_back(unit_.constants.in_root(*site.appendix));
    result = call_direct(*site.target, values);
  } else {
    vm::Method& method = *step().linked<vm::Method>();
    if (op == Bytecode::invoke_static) ensure_initialized(*method.holder);
    auto* interface = vm::from_word<vm::Class*>(step().operand);
    if (op == Bytecode::invoke_special && interface) {
      values[0] = check(b_.is_instance(values[0], *interface), values[0], values[0]->facts, [&] {
        call_runtime(helpers::throw_foreign_receiver, {b_.class_of(values[0]), b_.pointer(interface)});
      });
      interface = nullptr;
    }
    const bool is_direct = step().dispatch == vm::Dispatch::direct && !interface;
    result = is_direct ? call_direct(method, values) : call_selected(method, interface, values, seen_classes());
  }
  if (instruction().type != Type::void_) set_result(result);
}

/// The receiver must also implement `interface`, if that is not null.
Node* Parser::call_selected(vm::Method& resolved, vm::Class* interface, Values arguments, const SeenClasses& seen) {
  Node* receiver = arguments[0];
  if (receiver->facts.is_exact) {
    vm::Method* target = selected_for(*receiver->facts.klass, resolved, interface);
    return target ? call_direct(*target, arguments) : call_through_table(resolved, interface, arguments);
  }

  const bool is_only = !interface && is_only_implementation(resolved) && may_speculate();
  // A single class is the better bet, since it also settles what the callee does with its receiver.
  if (is_only && receiver->unrefined()->op == Op::parameter && !(seen.is_complete && seen.classes.size() == 1)) {
    unit_.compilation.assumptions.assume_not_overridden(resolved);
    return call_direct(resolved, arguments);
  }

  std::vector<vm::Class*> classes;
  if (seen.is_complete || (seen.has_favourite && !is_only)) classes = seen.classes;
  const std::size_t failing =
      std::erase_if(classes, [&](vm::Class* klass) { return !selected_for(*klass, resolved, interface); });
  if (const vm::Class* known = receiver->facts.klass)
    std::erase_if(classes, [&](const vm::Class* klass) { return !klass->is_subtype_of(*known); });

  if (is_only && classes.size() != 1) {
    arguments[0] = guard(b_.test(Relation::equal, vtable_entry(b_.class_of(receiver), resolved), b_.pointer(&resolved)),
                         receiver, receiver->facts);
    if (arguments[0] != receiver) arguments[0]->sole_method = &resolved;
    return call_direct(resolved, arguments);
  }

  Join results(b_);
  for (vm::Class* klass : classes) {
    Path otherwise;
    if (klass == classes.back() && may_speculate() && failing == 0 && seen.is_complete) {
      arguments[0] = guard_class(receiver, *klass);
      if (classes.size() == 1) remember(arguments[0]);
    } else {
      const float probability = klass == classes.back() ? 0.9F : 0.5F;
      const Path matched = b_.split(b_.test(Relation::equal, b_.class_of(receiver), b_.pointer(klass)), probability);
      otherwise = std::exchange(b_.path, matched);
      arguments[0] = b_.refine(receiver, {klass, true, true});
    }
    results.arrive(call_direct(*selected_for(*klass, resolved, interface), arguments));
    b_.path = otherwise;
  }
  arguments[0] = receiver;
  if (b_.is_reachable()) results.arrive(call_through_table(resolved, interface, arguments));
  return results.finish();
}

Node* Parser::vtable_entry(Node* klass, const vm::Method& method) {
  return b_.load(kVmConstant, klass, std::int64_t{sizeof(vm::Class)} + table_offset(method));
}

Node* Parser::call_through_table(vm::Method& resolved, vm::Class* interface, Values arguments) {
  Node* klass = b_.class_of(arguments[0]);
  if (interface) {
    arguments[0] = check(b_.is_instance(arguments[0], *interface), arguments[0], arguments[0]->facts,
                         [&] { call_runtime(helpers::throw_not_implemented, {klass, b_.pointer(interface)}); });
  }
  if (resolved.dispatch_index == vm::Method::kNoIndex) return call_direct(resolved, arguments);
  if (!resolved.holder->is_interface()) return call_entry(vtable_entry(klass, resolved), arguments);

  // An itable is filled in as its methods are first selected.
  Node* itable = b_.find_itable(klass, *resolved.holder);
  Node* methods = b_.load(kVmConstant, itable, offsetof(vm::Itable, methods));
  Join missing(b_);
  missing.add(b_.split(b_.is_zero(methods), kNever));
  Node* method = b_.load({Type::long_, kVmMemory, Order::unchecked}, methods, table_offset(resolved));
  missing.add(b_.split(b_.is_zero(method), kNever));
  Join found(b_);
  found.arrive(method);

  missing.finish();
  method = call_runtime(helpers::select, {klass, b_.pointer(&resolved)}, Type::long_);
  leave_if(b_.is_zero(method), [&] { dispatch_exception(); });
  found.arrive(method);
  return call_entry(found.finish(), arguments);
}

Node* Parser::call_direct(vm::Method& target, Values arguments) {
  if (!target.info) return call_linker(target, arguments);
  // A lambda form may be replaced, and then nothing else leads to its class.
  if (!target.holder->is_permanent()) unit_.constants.mirror(*target.holder);
  if (const std::optional<Node*> result = Intrinsics(*this, target, arguments).expand()) return *result;
  return should_inline(target) ? inline_call(*target.code, arguments) : call_entry(b_.pointer(&target), arguments);
}

/// `invokeBasic` and the `linkTo` family find their target in an argument. If that is a constant, so is the target.
Node* Parser::call_linker(vm::Method& linker, Values arguments) {
  vm::Method* target = nullptr;
  if (linker.name == "invokeBasic") {
    if (arguments[0]->op == Op::object) target = vm::basic_target(unit_.thread, *arguments[0]->object);
    return target ? call_direct(*target, arguments) : call_entry(load_basic_target(arguments[0]), arguments);
  }
  if (arguments.back()->op == Op::object && linker.name != "linkToNative")
    target = static_cast<vm::Method*>(vm::member_name_target.get(arguments.back()->object));
  if (!target) return call_entry(b_.pointer(&linker), arguments);

  arguments.pop_back();
  if (!target->is_static()) arguments[0] = non_null(arguments[0]);
  const bool selects = linker.name == "linkToVirtual" || linker.name == "linkToInterface";
  return selects ? call_selected(*target, nullptr, arguments, {}) : call_direct(*target, arguments);
}

/// Read at each call, since the library gives a busy handle a form of its own.
Node* Parser::load_basic_target(Node* handle) {
  constexpr Access kSlot{Type::reference, kAnyMemory, Order::opaque};
  Node* entry = b_.load(kSlot, b_.load(kSlot, handle, vm::handle_form.offset()), vm::form_entry.offset());
  return b_.load({Type::long_, kAnyMemory, Order::opaque}, entry, vm::member_name_target.offset());
}

Node* Parser::call_entry(Node* method, Values arguments) {
  arguments.insert(arguments.begin(), method);
  Node* call = b_.append({.op = Op::call, .type = instruction().type, .inputs = arguments, .state = position()});
  if (method->is_constant() && call->type == Type::reference) {
    const std::string_view descriptor = method->pointer<vm::Method>()->descriptor;
    call->facts = declared_facts(descriptor.substr(descriptor.rfind(')') + 1));
  }
  check_exception();
  return call->type == Type::void_ ? nullptr : call;
}

bool Parser::should_inline(vm::Method& target) const {
  vm::MethodCode* callee = target.code;
  if (!callee || callee->top_tier != vm::Tier::optimizer || target.is_marked(classfile::kDontInline) ||
      target.is_marked(classfile::kChangesCurrentThread) || b_.graph.node_count() > kNodeLimit)
    return false;

  int depth = 0;
  int recursions = callee == &code_;
  for (const FrameState* frame = caller_; frame; frame = frame->caller) {
    depth += !frame->code->method.is_marked(classfile::kForceInline);
    recursions += frame->code == callee;
  }
  // Lambda forms are shared, so one may come up many times in a chain of handles.
  if (target.is_marked(classfile::kForceInline)) return recursions < kMaxDepth;
  const std::size_t size = callee->code.instructions.size();
  if (recursions > 1 || depth >= 2 * kMaxDepth) return false;
  if (size <= kTrivialSize) return b_.path.frequency > 0;

  if (depth >= kMaxDepth || b_.graph.node_count() > kNodeBudget ||
      vm::MethodCode::History::of(*callee).node_count > kLargeCalleeNodes)
    return false;
  return b_.path.frequency >= (size <= kSmallSize ? kWarmFrequency : kHotFrequency) && size <= kHotSize;
}

Node* Parser::inline_call(vm::MethodCode& callee, Values arguments) {
  const double frequency = b_.path.frequency;
  FrameState* const own_position = b_.position;
  Parser parser(unit_, callee, 0, state_across());
  Node* result = parser.parse_body(arguments);
  if (const vm::Field* field = result && result->op == Op::phi ? field_boxed_by(callee.method) : nullptr) {
    result->facts = {field->holder, true, true};
    b_.graph.boxes.push_back({result, arguments[0], field});
  }
  b_.position = own_position;

  const Path returned = b_.path;
  parser.unwinds_.finish();
  if (b_.is_reachable()) dispatch_exception();
  b_.path = {returned.block, returned.checkpoint, frequency};
  if (instruction().type == Type::void_) return nullptr;
  // A method handle may give a result where its target has none.
  return result ? result : b_.constant(instruction().type, 0);
}

}  // namespace jit
