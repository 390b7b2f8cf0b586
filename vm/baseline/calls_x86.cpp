/// Templates for calls, and the inlining of small methods.
#include <algorithm>

#include "vm/baseline/templates.h"
#include "vm/classes/constants.h"
#include "vm/classes/dispatch.h"
#include "vm/interpreter/first_call.h"

namespace vm::baseline {
namespace {

/// With its cold paths, which are left out.
constexpr std::size_t kMaxInlinedSize = 48;

/// Null if selection proves all that the call needs.
const Class* interface_to_check(const Step& call) { return from_word<Class*>(operand_of(&call)); }

bool selects(const Step& call) { return call.dispatch != Dispatch::direct || interface_to_check(call); }

}  // namespace

void Templates::invoke() {
  const Register receiver = step().a;
  if (instruction().has_receiver() && !is_non_null(receiver)) fetch_non_null(rsi, receiver);

  if (step().dispatch != Dispatch::dynamic) {
    Method& resolved = *step().linked<Method>();
    Class* only = step().profile[1] == 0 ? seen_classes()[0] : nullptr;
    if (is_object_constructor(resolved)) {
      fetch(rsi, receiver);
      mov(ecx, ptr[rsi]);
      cmp(byte[rcx + offsetof(Class, has_finalizer)], 0);
      return go_if(When::not_equal, exit());
    }
    if (!selects(step())) {
      if (try_inline(resolved, [] {})) return;
    } else if (Method* target = only ? target_for(*only) : nullptr) {
      const auto has_that_class = [&] {
        fetch(rsi, receiver);
        cmp(dword[rsi], only->word());
        go_if(When::not_equal, exit());
      };
      if (try_inline(*target, has_that_class)) return;
    } else if (step().dispatch == Dispatch::vtable && !resolved.is_overridden) {
      const auto has_that_method = [&] {
        fetch(rsi, receiver);
        select_target();
        mov(rax, to_word(&resolved));
        cmp(rax, r9);
        go_if(When::not_equal, exit());
      };
      if (try_inline(resolved, has_that_method)) return;
    }
  }
  if (attempt_) return always_exit();
  real_call();
  if (instruction().type != Type::void_) set_result();
}

/// Null if that is not known yet, or the call would fail.
Method* Templates::target_for(Class& receiver) const {
  Method& resolved = *step().linked<Method>();
  return may_receive(receiver, resolved, interface_to_check(step())) ? try_select(receiver, resolved) : nullptr;
}

/// From the receiver in rsi to the method in r9.
void Templates::select_target() {
  Method& resolved = *step().linked<Method>();
  if (!selects(step())) return mov(r9, to_word(&resolved));
  const Dispatch how = step().dispatch;
  const Class* interface = interface_to_check(step());
  const Label done = new_label();
  in_rax_ = Place::none;
  mov(eax, ptr[rsi]);
  const bool has_seen_many = how != Dispatch::direct && Step::is_votes(step().profile[1]);
  if (has_seen_many) vote_on_class();
  for (Class* seen : seen_classes()) {
    const Method* target =
        seen && !has_seen_many && (interface || how == Dispatch::itable) ? target_for(*seen) : nullptr;
    if (!target) continue;
    mov(r9, to_word(target));
    cmp(eax, seen->word());
    go_if(When::equal, done);
  }

  if (how != Dispatch::direct) profile_class();
  if (interface) {
    find_itable(*interface);
    go_if(When::not_equal, exit());
  }
  const std::size_t offset = resolved.dispatch_index * sizeof(Method*);
  if (how == Dispatch::direct) {
    mov(r9, to_word(&resolved));
  } else if (how == Dispatch::vtable) {
    mov(r9, ptr[rax + sizeof(Class) + offset]);
  } else {
    find_itable(*resolved.holder);
    go_if(When::not_equal, exit());
    mov(r9, ptr[rcx + offsetof(Itable, methods)]);
    mov(r9, ptr[r9 + offset]);
    test(r9, r9);
    go_if(When::equal, exit());
  }
  bind(done);
}

/// The receiver is not null. Leaves the result in rax.
void Templates::real_call() {
  const std::span<const classfile::Operand> arguments = root_.code.code.arguments(instruction());
  const std::array first{rsi, rdx, rcx, r8};
  const auto pass = [&](std::size_t index, const Xbyak::Reg64& value) {
    index < first.size()
        ? mov(first[index], value)
        : mov(ptr[rdi + offsetof(Thread, extra_arguments) + (index - first.size()) * sizeof(Word)], value);
  };

  const DynamicCall* site = step().dispatch == Dispatch::dynamic ? step().linked<DynamicCall>() : nullptr;
  if (site && site->appendix) read_root(*site->appendix);
  if (!arguments.empty()) fetch(rsi, arguments[0].reg);
  site ? mov(r9, to_word(site->target)) : select_target();
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    fetch(index < first.size() ? first[index] : r10, arguments[index].reg);
    if (index >= first.size()) pass(index, r10);
  }
  if (site && site->appendix) pass(arguments.size(), rax);

  mov(qword[frame_field(offsetof(InterpretedFrame, step))], to_word(&step()));
  call(ptr[r9 + offsetof(Method, entry)]);
  restore_thread();
  cmp(qword[rdi + offsetof(Thread, pending_exception)], 0);
  go_if(When::not_equal, unwind_);
}

/// `guard` exits unless the call goes to `target`. False if nothing was written, and the call is still to be made.
bool Templates::try_inline(Method& target, support::FunctionRef<void()> guard) {
  MethodCode* callee = target.code;
  if (!callee || callee->top_tier != Tier::optimizer || callee->steps.size() > kMaxInlinedSize ||
      target.is_marked(classfile::kDontInline))
    return false;
  if (attempt_) {
    guard();
    attempt_->has_failed |= !inline_body(*callee);
    return true;
  }

  const Mark start = mark();
  const Place in_rax = in_rax_;
  const Label done = new_label();
  attempt_ = Attempt{.real_call = aside([this, index = root_.index, done] {
                       root_.index = index;
                       in_rax_ = Place::none;
                       exit_ = Label::none;
                       real_call();
                       go_to(done);
                     })};
  flow_ = {.is_reachable = true, .frequency = 1};
  guard();
  const bool has_succeeded = inline_body(*callee);
  attempt_.reset();
  flow_ = {.is_reachable = true};
  result_ = Place::none;
  if (has_succeeded) {
    bind(done);
    if (instruction().type != Type::void_) set_result();
  } else {
    go_back_to(start);
    in_rax_ = in_rax;
  }
  return has_succeeded;
}

/// Parameters that the callee leaves alone stay where the caller has them.
bool Templates::place_registers(Scope& callee) {
  const std::span<const classfile::Operand> arguments = scope_->code.code.arguments(instruction());
  for (std::uint32_t reg = 0; reg < callee.code.code.register_count; ++reg) {
    if (!is_written(callee.code, reg)) {
      callee.places.push_back(reg < arguments.size() ? scope_->places[arguments[reg].reg] : Place::none);
      continue;
    }
    if (attempt_->scratch_used == kScratchWords) return false;
    callee.places.push_back(Place(attempt_->scratch_used++ * kWordSize - frame_size_));
    if (reg >= arguments.size()) continue;
    fetch(rcx, arguments[reg].reg);
    mov(ptr[at(callee.places.back())], rcx);
  }
  return true;
}

bool Templates::inline_body(MethodCode& callee) {
  Scope scope{.code = callee, .caller = scope_, .non_null = non_null_, .returns = {new_label()}};
  const std::int32_t scratch_used = attempt_->scratch_used;
  if (!place_registers(scope)) return false;
  // The optimiser divides the counts of a method's branches by its calls.
  const auto is_branch = [](const Instruction& each) { return each.op == Op::branch || each.op == Op::branch_zero; };
  if (std::ranges::any_of(callee.code.instructions, is_branch)) inc(qword[absolute(&callee.inlined_calls)]);

  scope_ = &scope;
  result_ = in_rax_;
  write_body();
  scope_ = scope.caller;

  bind(scope.returns.label);
  flow_ = scope.returns.flow;
  non_null_ = std::move(scope.non_null);
  attempt_->scratch_used = scratch_used;
  result_ = Place::none;
  // The outermost call stores its result once the real call has joined it.
  if (scope_ != &root_ && instruction().type != Type::void_) set_result();
  return !attempt_->has_failed && flow_.is_reachable;
}

}  // namespace vm::baseline
