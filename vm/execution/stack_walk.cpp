#include "vm/execution/stack_walk.h"

#include <utility>

#include "vm/compilation/compiled_code.h"
#include "vm/interpreter/interpreter.h"

namespace vm {
namespace {

/// Visits the physical frames from the top down: each record, then the compiled frames that led to it. Either visitor
/// ends the walk by returning false.
template <class VisitRecord, class VisitCompiled>
bool for_each_frame(Thread& thread, VisitRecord visit_record, VisitCompiled visit_compiled) {
  for (Frame* record = thread.top_frame; record; record = record->previous) {
    if (!visit_record(*record)) return false;
    bool is_husk = record->kind == FrameKind::deoptimized;
    for (void** callee = record->frame_pointer; callee; callee = static_cast<void**>(callee[0])) {
      const CompiledFrame frame{to_word(callee[1]), to_word(callee + 2), to_word(callee[0])};
      const CompiledCode* code = find_code(frame.return_address);
      if (!code) break;
      if (!is_husk && !visit_compiled(*code, frame)) return false;
      is_husk = false;
    }
  }
  return true;
}

}  // namespace

int Activation::line() const {
  if (method->is(classfile::kNative)) return -2;
  return method->info->code->line_at(method->holder->file->pool, bci);
}

void walk_stack(Thread& thread, support::FunctionRef<bool(Activation)> visit) {
  const auto visit_record = [&](Frame& record) {
    if (record.kind == FrameKind::native) return visit({record.method, 0});
    if (record.kind != FrameKind::interpreted) return true;
    const auto& frame = static_cast<InterpretedFrame&>(record);
    return visit({frame.method, frame.code->instruction_of(frame.step).bci});
  };
  const auto visit_compiled = [&](const CompiledCode& code, const CompiledFrame& frame) {
    return code.for_each_activation(frame, visit);
  };
  for (Thread* stack = &thread; stack; stack = stack->parent)
    if (!for_each_frame(*stack, visit_record, visit_compiled) || stack->is_virtual) return;
}

void visit_one_stack(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                     support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  const auto visit_word = [&](auto& word) {
    if (word) visit(reinterpret_cast<gc::Address&>(word));
  };
  thread.handles.for_each(visit_word);

  const gc::Slot* last_keeper = nullptr;
  const auto keep = [&](const Class& klass) {
    if (klass.keeper && std::exchange(last_keeper, klass.keeper) != klass.keeper) visit_keeper(*klass.keeper);
  };
  const auto visit_record = [&](Frame& record) {
    if (record.method) keep(*record.method->holder);
    if (record.kind != FrameKind::interpreted) return true;
    auto& frame = static_cast<InterpretedFrame&>(record);
    const auto visit_register = [&](classfile::Operand live) {
      if (live.type == classfile::Type::reference) visit_word(frame.registers()[live.reg]);
    };
    const std::uint32_t index = frame.code->index_of(frame.step);
    if (frame.needs_operands) {
      frame.code->liveness().for_each_live_before(index, visit_register);
    } else {
      frame.code->liveness().for_each_live_across(index, visit_register);
    }
    return true;
  };
  for_each_frame(thread, visit_record, [&](const CompiledCode& code, const CompiledFrame& frame) {
    keep(code.keeper());
    code.visit_roots(frame, visit);
    return true;
  });
}

void visit_roots(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                 support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  for (Object** field :
       {&thread.pending_exception, &thread.java_thread, &thread.carrier_thread, &thread.scoped_value_cache})
    if (*field) visit(reinterpret_cast<gc::Address&>(*field));
  for (Thread* stack = &thread; stack; stack = stack->parent) visit_one_stack(*stack, visit, visit_keeper);
}

}  // namespace vm
