/// Handlers for jumps, returns and exceptions.
#include <algorithm>
#include <functional>
#include <utility>

#include "vm/baseline/baseline.h"
#include "vm/classes/access.h"
#include "vm/compilation/hotness.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/scoped_values.h"

namespace vm {
namespace {

using classfile::Condition;
using classfile::Instruction;
using classfile::Op;

template <bool Back>
[[gnu::always_inline]] inline Word arrive(Thread* thread, Step* target, Word* r) {
  if constexpr (Back) {
    MethodCode& code = *InterpretedFrame::of(r).code;
    if (add_loosely(code.loops_left, -1) <= 0 || thread->is_wanted() || code.baseline) [[unlikely]]
      CONTINUE_IN(attend_to_loop, target);
  }
  CONTINUE_AT(target);
}

template <bool Back>
Word jump(Thread* thread, Step* step, Word* r) {
  CONTINUE_IN(arrive<Back>, step->linked<Step>());
}

template <class T, class Holds, bool WithZero, bool Back>
Word branch(Thread* thread, Step* step, Word* r) {
  if (Holds()(from_word<T>(r[step->a]), WithZero ? T{0} : from_word<T>(r[step->b]))) {
    add_loosely(step->profile[0], 1U);
    CONTINUE_IN(arrive<Back>, step->linked<Step>());
  }
  add_loosely(step->profile[1], 1U);
  CONTINUE_AT(step + 1);
}

template <bool WithZero, bool Back>
StepHandler branch_handler(const Instruction& instruction) {
  if (instruction.type == classfile::Type::reference)
    return instruction.condition == Condition::equal ? branch<Word, std::equal_to<>, WithZero, Back>
                                                     : branch<Word, std::not_equal_to<>, WithZero, Back>;
  switch (instruction.condition) {
    case Condition::equal: return branch<std::int32_t, std::equal_to<>, WithZero, Back>;
    case Condition::not_equal: return branch<std::int32_t, std::not_equal_to<>, WithZero, Back>;
    case Condition::less: return branch<std::int32_t, std::less<>, WithZero, Back>;
    case Condition::greater_equal: return branch<std::int32_t, std::greater_equal<>, WithZero, Back>;
    case Condition::greater: return branch<std::int32_t, std::greater<>, WithZero, Back>;
    case Condition::less_equal: break;
  }
  return branch<std::int32_t, std::less_equal<>, WithZero, Back>;
}

std::uint32_t target_of(const classfile::Switch& table, std::int32_t key) {
  const auto& cases = table.cases;
  if (cases.empty()) return table.otherwise;
  // Most tables have no gaps, and then the key says where to look.
  const std::uint64_t guess = std::int64_t{key} - cases.front().key;
  if (guess < cases.size() && cases[guess].key == key) return cases[guess].target;
  const auto match = std::ranges::lower_bound(cases, key, {}, &classfile::Switch::Case::key);
  return match != cases.end() && match->key == key ? match->target : table.otherwise;
}

Word switch_on(Thread* thread, Step* step, Word* r) {
  MethodCode& code = *InterpretedFrame::of(r).code;
  Step* target = &code.steps[target_of(code.code.switches[operand_of(step)], from_word<std::int32_t>(r[step->a]))];
  if (target <= step) CONTINUE_IN(arrive<true>, target);
  CONTINUE_AT(target);
}

Word return_value(Thread* /*thread*/, Step* step, Word* r) { return r[step->a]; }

Word throw_exception(Thread* thread, Step* step, Word* r) {
  if (!r[step->a]) CONTINUE_IN(raise_null_pointer, step);
  thread->pending_exception = object_in(r[step->a]);
  CONTINUE_IN(unwind, step);
}

Word catch_exception(Thread* thread, Step* step, Word* r) {
  r[step->dst] = to_word(std::exchange(thread->pending_exception, nullptr));
  // A handler can cover itself, and so close a loop with no jump in it.
  if (thread->is_wanted()) in_vm(thread, step + 1, r, [=] { thread->poll(); });
  CONTINUE_AT(step + 1);
}

void fail_on_null(Thread& thread, Step& /*step*/, Word* /*r*/) { throw_null_pointer(thread); }

/// Replaces the pending exception. Not in_vm(), since a call that threw has taken its operands.
[[gnu::noinline]] void raise_illegal_access(Thread& thread, InterpretedFrame& frame, Step* step,
                                            const classfile::Handler& handler) {
  frame.step = step;
  try {
    const HandleScope scope(thread);
    const Handle original = take_exception(thread);
    check_access(thread, *frame.method->holder, *frame.code->caught_class(handler));
    throw_object(thread, original);  // a module has just exported the class
  } catch (const Thrown&) {
    // Still pending, for the next handler.
  }
}

}  // namespace

[[gnu::noinline]] Word attend_to_loop(Thread* thread, Step* head, Word* r) {
  InterpretedFrame& frame = InterpretedFrame::of(r);
  MethodCode& code = *frame.code;
  LoopEntry optimized = nullptr;
  const bool succeeded = in_vm(thread, head, r, [&] {
    thread->poll();
    if (code.loops_left.load(std::memory_order_relaxed) <= 0)
      optimized = on_hot_loop(*thread, code, code.index_of(head));
  });
  if (!succeeded) return 0;
  if (optimized) {
    frame.kind = FrameKind::transition;
    return optimized(thread, r);
  }

  const BaselineCode* baseline = code.baseline;
  if (!baseline) CONTINUE_AT(head);
  const std::byte* address = baseline->address_of_loop(code.index_of(head));
  if (std::exchange(frame.has_exited, false)) return to_word(address);
  frame.kind = FrameKind::transition;
  return baseline->take_over(thread, r, address);
}

Word unwind(Thread* thread, Step* step, Word* r) {
  note_event(step, kHasThrown);
  MethodCode& code = *InterpretedFrame::of(r).code;
  const classfile::Handler* handler = nullptr;
  for (;;) {
    handler = code.find_handler(code.index_of(step), thread->pending_exception->klass(), handler);
    if (!handler) {
      if (code.top_tier == Tier::baseline && binds_scoped_values(code.method))
        unbind_scoped_values(*thread, InterpretedFrame::of(r));
      return 0;
    }
    if (code.top_tier == Tier::optimizer || !code.is_forbidden(*handler)) break;
    raise_illegal_access(*thread, InterpretedFrame::of(r), step, *handler);
  }
  CONTINUE_AT(&code.steps[handler->target]);
}

Word raise_null_pointer(Thread* thread, Step* step, Word* r) { CONTINUE_IN(slowly<fail_on_null>, step); }

StepHandler control_handler(const Instruction& instruction, bool jumps_back) {
  switch (instruction.op) {
    case Op::jump: return jumps_back ? jump<true> : jump<false>;
    case Op::branch:
      return jumps_back ? branch_handler<false, true>(instruction) : branch_handler<false, false>(instruction);
    case Op::branch_zero:
      return jumps_back ? branch_handler<true, true>(instruction) : branch_handler<true, false>(instruction);
    case Op::switch_: return switch_on;
    case Op::return_: return return_value;
    case Op::throw_: return throw_exception;
    default: return catch_exception;
  }
}

}  // namespace vm
