/// The ways into baseline code and out of it.
#include "vm/baseline/templates.h"

namespace vm::baseline {
namespace {

constexpr std::size_t kRegistersOffset = sizeof(InterpretedFrame);

}  // namespace

void Templates::write_entry() {
  // A call that needs any attention is the interpreter's from the start.
  const Label interpreted = aside([this] {
    mov(rax, reinterpret_cast<std::size_t>(interpret));
    jmp(rax);
  });
  dec(dword[absolute(&root_.code.calls_left)]);
  go_if(When::less_equal, interpreted);
  if (makes_calls_) {
    lea(rax, ptr[rsp - frame_size_]);
    cmp(rax, ptr[rdi + offsetof(Thread, stack_limit)]);
    go_if(When::below, interpreted);
    cmp(dword[rdi + offsetof(Thread, requests)], 0);
    go_if(When::not_equal, interpreted);
  }

  open_frame();
  const std::array first{rsi, rdx, rcx, r8};
  for (Register index = 0; index < root_.code.method.argument_count; ++index) {
    if (index >= first.size())
      mov(rax, ptr[rdi + offsetof(Thread, extra_arguments) + (index - first.size()) * sizeof(Word)]);
    mov(ptr[frame_field(kRegistersOffset + index * sizeof(Word))], index < first.size() ? first[index] : rax);
  }
  if (makes_calls_) link_frame();
}

void Templates::write_take_over() {
  open_frame();
  lea(rdi, ptr[frame_field(kRegistersOffset)]);
  mov(ecx, root_.code.code.register_count);
  rep();
  movsq();
  restore_thread();
  mov(r9, to_word(&root_.code.method));
  if (makes_calls_) link_frame();
  jmp(rdx);
}

void Templates::open_frame() {
  push(rbp);
  mov(rbp, rsp);
  sub(rsp, frame_size_);
  mov(ptr[rbp - kWordSize], rdi);
}

/// The method is in r9. Changes only rcx.
void Templates::link_frame() {
  mov(rcx, ptr[rdi + offsetof(Thread, top_frame)]);
  mov(ptr[frame_field(offsetof(Frame, previous))], rcx);
  mov(ptr[frame_field(offsetof(Frame, frame_pointer))], rbp);
  mov(ptr[frame_field(offsetof(Frame, method))], r9);
  mov(byte[frame_field(offsetof(Frame, kind))], std::uint8_t(FrameKind::interpreted));
  mov(byte[frame_field(offsetof(InterpretedFrame, needs_operands))], 0);
  mov(qword[frame_field(offsetof(InterpretedFrame, code))], to_word(&root_.code));
  lea(rcx, ptr[frame_field(0)]);
  mov(ptr[rdi + offsetof(Thread, top_frame)], rcx);
}

void Templates::unlink_frame() {
  mov(rcx, ptr[frame_field(offsetof(Frame, previous))]);
  mov(ptr[rdi + offsetof(Thread, top_frame)], rcx);
}

void Templates::write_return() {
  if (makes_calls_) unlink_frame();
  leave();
  ret();
}

void Templates::write_exits() {
  const Label call_handler = new_label();
  const auto exit_to = [&](Label label, StepHandler handler) {
    bind(label);
    mov(rax, reinterpret_cast<std::size_t>(handler));
    if (handler == unwind) mov(rsi, ptr[frame_field(offsetof(InterpretedFrame, step))]);
    go_to(call_handler);
  };
  exit_to(run_step_, run_from);
  exit_to(run_uncovered_, run_uncovered_step);
  exit_to(attend_, attend_to_loop);
  if (makes_calls_) exit_to(unwind_, unwind);

  bind(call_handler);
  if (!makes_calls_) {
    mov(r9, to_word(&root_.code.method));
    link_frame();
  }
  const Xbyak::Address has_exited = byte[frame_field(offsetof(InterpretedFrame, has_exited))];
  mov(has_exited, 1);
  lea(rdx, ptr[frame_field(kRegistersOffset)]);
  call(rax);
  restore_thread();
  if (!makes_calls_) unlink_frame();
  const Label has_returned = new_label();
  cmp(has_exited, 0);
  go_if(When::not_equal, has_returned);
  jmp(rax);
  bind(has_returned);
  write_return();
}

}  // namespace vm::baseline
