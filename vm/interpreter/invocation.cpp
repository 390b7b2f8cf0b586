/// Handlers for calls.
#include "vm/classes/constants.h"
#include "vm/classes/dispatch.h"
#include "vm/execution/calls.h"
#include "vm/interpreter/handlers.h"

namespace vm {
namespace {

using classfile::Instruction;
using classfile::Op;

std::span<const classfile::Operand> arguments_of(const Step* step, Word* r) {
  const MethodCode& code = *InterpretedFrame::of(r).code;
  return code.code.arguments(code.instruction_of(step));
}

/// Fills in the itable, and tries the call again.
[[gnu::noinline]] Word select_and_retry(Thread* thread, Step* step, Word* r) {
  const auto search = [=] { select(*thread, object_in(r[step->a])->klass(), *step->linked<Method>()); };
  if (!in_vm(thread, step, r, search)) CONTINUE_IN(unwind, step);
  CONTINUE_AT(step);
}

template <Dispatch How, bool HasReceiver, bool HasExtraArguments>
Word invoke_method(Thread* thread, Step* step, Word* r) {
  const Object* receiver = object_in(r[step->a]);
  if (HasReceiver && !receiver) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);

  Method* target = step->linked<Method>();
  if constexpr (How == Dispatch::vtable) {
    note_class(step, receiver);
    target = receiver->klass().vtable()[target->dispatch_index];
  } else if constexpr (How == Dispatch::itable) {
    note_class(step, receiver);
    target = try_select(receiver->klass(), *target);
    if (!target) [[unlikely]]
      CONTINUE_IN(select_and_retry, step);
  }

  if constexpr (HasExtraArguments) {
    Word* extra = thread->extra_arguments.data();
    for (const classfile::Operand argument : arguments_of(step, r).subspan(kRegisterArguments))
      *extra++ = r[argument.reg];
  }
  InterpretedFrame::of(r).step = step;
  const Word result = target->entry.load()(thread, r[step->a], r[step->b], r[step->c], r[step->d], target);
  if (thread->pending_exception) [[unlikely]]
    CONTINUE_IN(unwind, step);
  r[step->dst] = result;
  CONTINUE_AT(step + 1);
}

Word call_with_appendix(Thread* thread, Step* step, Word* r) {
  const DynamicCall& site = *step->linked<DynamicCall>();
  OutgoingArguments arguments(*thread);
  for (const classfile::Operand argument : arguments_of(step, r)) arguments.add(r[argument.reg]);
  if (site.appendix) arguments.add(to_word(load(*thread, *site.appendix)));
  InterpretedFrame::of(r).step = step;
  return arguments.call(*site.target);
}

template <bool HasReceiver>
Word invoke_dynamic(Thread* thread, Step* step, Word* r) {
  if (HasReceiver && !r[step->a]) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);
  const Word result = call_with_appendix(thread, step, r);
  if (thread->pending_exception) [[unlikely]]
    CONTINUE_IN(unwind, step);
  r[step->dst] = result;
  CONTINUE_AT(step + 1);
}

Class& required_interface(const Step& step) { return *from_word<Class*>(operand_of(&step)); }

void fail_interface_check(Thread& thread, Step& step, Word* r) {
  const bool is_special = InterpretedFrame::of(r).code->instruction_of(&step).op == Op::invoke_special;
  (is_special ? throw_foreign_receiver : check_implements)(thread, object_in(r[step.a])->klass(),
                                                           required_interface(step));
}

template <StepHandler Invoke>
Word check_interface_then(Thread* thread, Step* step, Word* r) {
  const Object* receiver = object_in(r[step->a]);
  if (receiver && !receiver->klass().itable_for(required_interface(*step))) [[unlikely]]
    CONTINUE_IN(slowly<fail_interface_check>, step);
  CONTINUE_IN(Invoke, step);
}

template <Dispatch How, bool HasReceiver>
StepHandler handler_for(const Instruction& instruction, const Step& step) {
  constexpr StepHandler kFew = invoke_method<How, HasReceiver, false>;
  constexpr StepHandler kMany = invoke_method<How, HasReceiver, true>;
  const bool has_many = instruction.argument_count > kRegisterArguments;
  if (operand_of(&step) != 0) return has_many ? check_interface_then<kMany> : check_interface_then<kFew>;
  return has_many ? kMany : kFew;
}

}  // namespace

StepHandler call_handler(const Instruction& instruction, const Step& step) {
  const bool has_receiver = instruction.has_receiver();
  switch (step.dispatch.load(std::memory_order_relaxed)) {
    case Dispatch::vtable: return handler_for<Dispatch::vtable, true>(instruction, step);
    case Dispatch::itable: return handler_for<Dispatch::itable, true>(instruction, step);
    case Dispatch::dynamic: return has_receiver ? invoke_dynamic<true> : invoke_dynamic<false>;
    case Dispatch::direct: break;
  }
  return has_receiver ? handler_for<Dispatch::direct, true>(instruction, step)
                      : handler_for<Dispatch::direct, false>(instruction, step);
}

}  // namespace vm
