// The ways in which an instruction can fail to complete: by deoptimising, or by throwing.
#include "jit/frontend/parser.h"
#include "jit/runtime/helpers.h"
#include "vm/compilation/flags.h"

namespace jit {
namespace {

constexpr Access kPendingException{Type::reference, kVmMemory, Order::opaque};

}  // namespace

FrameState* Parser::position() { return b_.graph.add(FrameState{&code_, index_, caller_}); }

FrameState* Parser::state_before() {
  FrameState* state = position();
  liveness_.for_each_live_before(
      index_, [&](classfile::Operand live) { state->values.push_back({live.reg, registers_[live.reg]}); });
  return state;
}

FrameState* Parser::state_across() {
  FrameState* state = position();
  liveness_.for_each_live_across(
      index_, [&](classfile::Operand live) { state->values.push_back({live.reg, registers_[live.reg]}); });
  return state;
}

FrameState* Parser::checkpoint() {
  if (!b_.path.checkpoint) b_.path.checkpoint = state_before();
  return b_.path.checkpoint;
}

// No guard records why it failed. The interpreter runs the instruction again, and what it sees there goes into the
// profile from which the method is next compiled.
Node* Parser::guard(Node* condition, Node* value, Facts facts) {
  if (condition->is_constant(1)) return value;
  FrameState* state = checkpoint();
  if (*vm::stress_deopt) {
    Node* passes = b_.call_leaf(helpers::passes_at_random, Type::boolean, {});
    b_.append({.op = Op::guard, .inputs = {passes}, .reason = vm::DeoptReason::stress, .state = state});
    b_.path.checkpoint = state;
  }
  if (!value) return b_.append({.op = Op::guard, .inputs = {condition}, .state = state});
  return b_.append(
      {.op = Op::guard, .type = value->type, .inputs = {condition, value}, .state = state, .facts = facts});
}

Node* Parser::test_assumptions() {
  return b_.append({.op = Op::guard, .reason = vm::DeoptReason::fallen_assumption, .state = checkpoint()});
}

Node* Parser::check(Node* condition, Node* value, Facts facts, support::FunctionRef<void()> raise) {
  if (condition->is_constant(1) || !step().has_seen(vm::kHasThrown)) return guard(condition, value, facts);
  leave_if(b_.opposite(condition), [&] {
    raise();
    dispatch_exception();
  });
  return b_.refine(value, facts);
}

Node* Parser::non_null(Node* reference) {
  if (reference->facts.is_non_null) return reference;
  return remember(check(b_.is_not_zero(reference), reference, reference->facts.without_null(),
                        [&] { call_runtime(helpers::throw_null_pointer); }));
}

// A constant condition is folded later, so that the rest of the instruction always has a block to go in.
void Parser::leave_if(Node* condition, support::FunctionRef<void()> body) {
  const float probability = step().has_seen(vm::kHasThrown) ? kRarely : kNever;
  const std::vector<Path> arms = b_.end({.op = Op::branch, .inputs = {condition}, .probability = probability}, 2);
  b_.path = arms[0];
  b_.path.frequency *= probability;
  body();
  b_.path = arms[1];
}

void Parser::leave_unlinked() {
  if (step().has_seen(vm::kHasThrown)) {
    call_runtime(helpers::link, {b_.pointer(&code_), b_.int_constant(static_cast<std::int32_t>(index_))});
    check_exception();
  }
  b_.end({.op = Op::deoptimize, .state = checkpoint()});
}

Node* Parser::pending_exception() {
  return b_.load(kPendingException, b_.thread(), offsetof(vm::Thread, pending_exception));
}

void Parser::set_pending_exception(Node* exception) {
  b_.store(kPendingException, b_.thread(), offsetof(vm::Thread, pending_exception), nullptr, exception);
}

void Parser::check_exception() {
  leave_if(b_.is_not_zero(pending_exception()), [&] { dispatch_exception(); });
}

void Parser::dispatch_exception() {
  std::vector<const classfile::Handler*> handlers;
  code_.code.for_each_handler(index_, [&](const classfile::Handler& handler) { handlers.push_back(&handler); });
  if (!handlers.empty() && !step().has_seen(vm::kHasThrown)) {
    b_.end({.op = Op::deoptimize, .reason = vm::DeoptReason::exception, .state = state_across()});
    return;
  }

  for (const classfile::Handler* handler : handlers) {
    if (handler->catch_type == 0) return go_to(handler->target);
    vm::Class* caught = code_.caught_class(*handler);
    Node* matches = caught ? b_.is_instance(b_.refine(pending_exception(), {.is_non_null = true}), *caught)
                           : b_.call_leaf(helpers::catches, Type::boolean, {b_.pointer(&code_), b_.pointer(handler)});
    const Path matched = b_.split(matches, 0.5);
    const Path unmatched = std::exchange(b_.path, matched);
    go_to(handler->target);
    b_.path = unmatched;
    if (!b_.is_reachable()) return;
  }
  unwinds_.arrive();
}

}  // namespace jit
