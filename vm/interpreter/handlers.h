/// What the interpreter's handlers share.
///
/// A handler does one Step and tail-calls the next one's handler, so a method runs in one native frame. Anything slow
/// is a handler of its own, reached by a tail call too: the fast ones then need no frame and save no registers.
#pragma once

#include "vm/interpreter/interpreter.h"

/// Goes on in another handler. A macro, because only a return statement can be a guaranteed tail call.
#define CONTINUE_IN(handler, step) [[clang::musttail]] return (handler)(thread, (step), r)

/// Goes on with a step. Acquire pairs with the release that follows its linking.
#define CONTINUE_AT(step) CONTINUE_IN((step)->handler.load(std::memory_order_acquire), step)

namespace vm {

/// Each gives the handler for one family of instructions. Those that name a pool entry must be linked.
StepHandler arithmetic_handler(const classfile::Instruction& instruction);
StepHandler control_handler(const classfile::Instruction& instruction, bool jumps_back);
StepHandler field_handler(const classfile::Instruction& instruction, const Step& step);
StepHandler object_handler(const classfile::Instruction& instruction, const Step& step);
StepHandler call_handler(const classfile::Instruction& instruction, const Step& step);

inline Word run_from(Thread* thread, Step* step, Word* r) { CONTINUE_AT(step); }

/// The first handler of an instruction that names a pool entry: links it, and puts the real handler in its place.
Word link_and_run(Thread* thread, Step* step, Word* r);
/// Whether the step is linked, and any class that it needs is initialised.
inline bool is_ready(const Step& step) { return step.handler.load(std::memory_order_acquire) != link_and_run; }

/// At the head of a loop: polls, and lets machine code go on with the method if there is some.
Word attend_to_loop(Thread* thread, Step* head, Word* r);

/// Takes the pending exception, raised at `step`, to its handler or to the caller.
Word unwind(Thread* thread, Step* step, Word* r);
Word raise_null_pointer(Thread* thread, Step* step, Word* r);

/// Runs C++ that may reach a safepoint or throw, as part of `step`. False if an exception is pending.
/// Registers hold up-to-date addresses afterwards; copies of them do not.
template <class Body>
[[gnu::noinline]] bool in_vm(Thread* thread, Step* step, Word* r, Body body) noexcept {
  InterpretedFrame& frame = InterpretedFrame::of(r);
  frame.step = step;
  frame.needs_operands = true;
  bool succeeded = true;
  try {
    const HandleScope scope(*thread);
    body();
  } catch (const Thrown&) {
    succeeded = false;
  }
  frame.needs_operands = false;
  return succeeded;
}

/// The handler that does `Work` in the VM and then goes on, or unwinds.
template <void (*Work)(Thread&, Step&, Word*)>
[[gnu::noinline]] Word slowly(Thread* thread, Step* step, Word* r) {
  if (!in_vm(thread, step, r, [=] { Work(*thread, *step, r); })) CONTINUE_IN(unwind, step);
  CONTINUE_AT(step + 1);
}

inline Object* object_in(Word word) { return from_word<Object*>(word); }

// Profiles and counters are only advice, so they are updated with no ordering and no atomic read-modify-write.

template <class T>
T add_loosely(std::atomic<T>& counter, T amount) {
  const T sum = counter.load(std::memory_order_relaxed) + amount;
  counter.store(sum, std::memory_order_relaxed);
  return sum;
}

inline void note_event(Step* step, StepEvent event) {
  if (!step->has_seen(event)) step->events.fetch_or(event, std::memory_order_relaxed);
}

inline void note_class(Step* step, const Object* object) {
  const std::uint32_t seen = object->class_word;
  const std::uint32_t first = step->profile[0].load(std::memory_order_relaxed);
  if (first == seen) [[likely]]
    return;
  const std::uint32_t second = step->profile[1].load(std::memory_order_relaxed);
  if (first == 0) {
    step->profile[0].store(seen, std::memory_order_relaxed);
  } else if (second != seen && !Step::is_votes(second)) {
    step->profile[1].store(second == 0 ? seen : Step::kFewestVotes, std::memory_order_relaxed);
  }
}

inline std::int32_t operand_of(const Step* step) { return step->operand.load(std::memory_order_relaxed); }

}  // namespace vm
