#include "vm/interpreter/interpreter.h"

#include <alloca.h>

#include <algorithm>

#include "vm/compilation/hotness.h"
#include "vm/execution/reserved_stack.h"
#include "vm/interpreter/handlers.h"

namespace vm {
namespace {

InterpretedFrame& push_frame(Thread& thread, void* memory, void* frame_pointer, MethodCode& code, Step* step) {
  auto* frame = new (memory)
      InterpretedFrame{{thread.top_frame, static_cast<void**>(frame_pointer), &code.method, FrameKind::interpreted},
                       false,
                       false,
                       &code,
                       step};
  thread.top_frame = frame;
  return *frame;
}

/// Polling on entry, too, bounds the wait for a thread that recurses and never loops.
[[gnu::noinline]] Word attend_and_run(Thread* thread, Step* first, Word* r) {
  MethodCode& code = *InterpretedFrame::of(r).code;
  const bool succeeded = in_vm(thread, first, r, [&] {
    thread->poll();
    if (code.calls_left.load(std::memory_order_relaxed) <= 0) on_hot_method(*thread, code);
  });
  return succeeded ? run_from(thread, first, r) : 0;
}

/// False if the call may go on all the same.
[[gnu::noinline]] bool overflows(Thread& thread, void* frame_pointer, const MethodCode& code) {
  return !VmCall(thread, frame_pointer).run([&] {
    if (!may_use_reserved_stack(thread, to_word(frame_pointer) - code.frame_size, &code.method))
      throw_stack_overflow(thread);
    return true;
  });
}

}  // namespace

Word interpret(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  MethodCode& code = *method->code;
  void* frame_pointer = __builtin_frame_address(0);
  if (to_word(frame_pointer) - code.frame_size < thread->stack_limit && overflows(*thread, frame_pointer, code))
      [[unlikely]]
    return 0;

  Step* first = code.steps.data();
  InterpretedFrame& frame = push_frame(*thread, alloca(code.frame_size), frame_pointer, code, first);
  Word* r = frame.registers();
  r[0] = a0;
  r[1] = a1;
  r[2] = a2;
  r[3] = a3;
  if (method->argument_count > kRegisterArguments) [[unlikely]]
    std::copy_n(thread->extra_arguments.data(), method->argument_count - kRegisterArguments, r + kRegisterArguments);

  const bool needs_attention = add_loosely(code.calls_left, -1) <= 0 || thread->is_wanted();
  const Word result = needs_attention ? attend_and_run(thread, first, r) : run_from(thread, first, r);
  thread->top_frame = frame.previous;
  return result;
}

Word resume_interpreting(Thread& thread, std::span<const SuspendedMethod> methods) {
  const SuspendedMethod& outermost = methods.front();
  MethodCode& code = *outermost.code;
  Step* step = &code.steps[outermost.index];
  InterpretedFrame& frame = push_frame(thread, alloca(code.frame_size), nullptr, code, step);
  Word* r = frame.registers();
  std::ranges::copy(outermost.registers, r);

  if (methods.size() > 1) {
    const Word result = resume_interpreting(thread, methods.subspan(1));
    if (!thread.pending_exception) r[step++->dst] = result;
  }
  const Word result = thread.pending_exception ? unwind(&thread, step, r) : run_from(&thread, step, r);
  thread.top_frame = frame.previous;
  return result;
}

}  // namespace vm
