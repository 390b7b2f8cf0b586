#include "vm/execution/stack_walk.h"

#include <algorithm>
#include <utility>

#include "vm/classes/modules.h"
#include "vm/compilation/compiled_code.h"
#include "vm/interpreter/interpreter.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/monitors.h"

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
      // Spares the search where the caller is baseline code.
      if (record->previous && callee[0] == record->previous->frame_pointer) break;
      const CompiledFrame frame{to_word(callee[1]), to_word(callee[0])};
      const CompiledCode* code = find_code(frame.return_address);
      if (!code) break;
      if (!is_husk && !visit_compiled(*code, frame)) return false;
      is_husk = false;
    }
  }
  return true;
}

template <class Visit>
void for_each_reference(InterpretedFrame& frame, Visit visit) {
  const std::uint32_t index = frame.code->index_of(frame.step);
  const classfile::HeldLocals& locals = frame.code->held_locals();
  locals.for_each(index, visit);
  const auto visit_register = [&](classfile::Operand live) {
    if (live.type == classfile::Type::reference && !locals.holds(index, live.reg)) visit(live.reg);
  };
  if (frame.needs_operands) {
    frame.code->liveness().for_each_live_before(index, visit_register);
  } else {
    frame.code->liveness().for_each_live_across(index, visit_register);
  }
}

/// Whether the method has a `monitor_exit`, of the register if one is given.
bool unlocks(const Method& method, std::optional<classfile::Register> lock = {}) {
  const MethodCode* code = method.code;
  return code && std::ranges::any_of(code->code.instructions, [&](const classfile::Instruction& each) {
           return each.op == classfile::Op::monitor_exit && each.a == lock.value_or(each.a);
         });
}

}  // namespace

int Activation::line() const {
  if (method->is(classfile::kNative)) return -2;
  return method->info->code->line_at(method->holder->file->pool, bci);
}

std::string Activation::describe() const {
  const Class& holder = *method->holder;
  const Module& module = holder.module();
  std::string place(line() == -2 ? "Native Method" : holder.file->source_file);
  if (place.empty()) place = "Unknown Source";
  if (line() >= 0) place += fmt::format(":{}", line());
  if (module.is_named())
    place = fmt::format("{}{}{}/{}", module.name, module.version.empty() ? "" : "@", module.version, place);
  return fmt::format("{}.{}({})", holder.java_name(), method->name, place);
}

std::optional<Activation> activation_of(const Frame& record) {
  if (record.kind == FrameKind::native) return Activation{record.method, 0};
  if (record.kind != FrameKind::interpreted) return std::nullopt;
  const auto& frame = static_cast<const InterpretedFrame&>(record);
  return Activation{frame.method, frame.code->instruction_of(frame.step).bci};
}

void walk_stack(Thread& thread, support::FunctionRef<bool(Activation)> visit) {
  const auto visit_record = [&](Frame& record) {
    const std::optional<Activation> activation = activation_of(record);
    return !activation || visit(*activation);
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
  const auto keep = [&](gc::Slot* keeper) {
    if (keeper && std::exchange(last_keeper, keeper) != keeper) visit_keeper(*keeper);
  };
  const auto visit_record = [&](Frame& record) {
    if (record.method) keep(record.method->holder->keeper);
    if (record.kind != FrameKind::interpreted) return true;
    auto& frame = static_cast<InterpretedFrame&>(record);
    for_each_reference(frame, [&](classfile::Register live) { visit_word(frame.registers()[live]); });
    return true;
  };
  for_each_frame(thread, visit_record, [&](const CompiledCode& code, const CompiledFrame& frame) {
    keep(&code.keeper());
    for (gc::Slot* constant : code.locked_constants()) keep(constant);
    code.visit_roots(frame, visit);
    return true;
  });
}

void visit_roots(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                 support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  for (const auto field : Thread::kRootFields)
    if (thread.*field) visit(reinterpret_cast<gc::Address&>(thread.*field));
  for (Thread* stack = &thread; stack; stack = stack->parent) visit_one_stack(*stack, visit, visit_keeper);
}

std::vector<HeldLock> held_locks(Thread& active, Thread& stack) {
  std::vector<HeldLock> locks;
  std::size_t depth = 0;
  const auto consider = [&](Object* object, std::size_t at_depth) {
    const auto is_this = [&](const HeldLock& lock) { return lock.object == object && lock.depth == at_depth; };
    if (object && holds_lock(stack, object) && std::ranges::none_of(locks, is_this))
      locks.push_back({object, at_depth});
  };
  const auto visit_record = [&](Frame& record) {
    if (record.kind == FrameKind::interpreted) {
      auto& frame = static_cast<InterpretedFrame&>(record);
      for_each_reference(frame, [&](classfile::Register live) {
        if (unlocks(*frame.method, live)) consider(from_word<Object*>(frame.registers()[live]), depth);
      });
    }
    if (activation_of(record) && !record.method->is_hidden()) ++depth;
    return true;
  };
  for_each_frame(stack, visit_record, [&](const CompiledCode& code, const CompiledFrame& frame) {
    std::optional<std::size_t> outermost_locker;
    code.for_each_activation(frame, [&](Activation activation) {
      const Method& method = *activation.method;
      if (method.is_static() && method.is(classfile::kSynchronized)) {
        consider(mirror_of(active, *method.holder), depth);
      } else if (unlocks(method)) {
        outermost_locker = depth;
      }
      if (!method.is_hidden()) ++depth;
      return true;
    });
    if (!outermost_locker) return true;
    code.visit_roots(frame, [&](gc::Address& root) { consider(object_at(root), *outermost_locker); });
    for (gc::Slot* root : code.locked_constants()) {
      Object* constant = load(active, *root);
      if (std::ranges::count(locks, constant, &HeldLock::object) == 0) consider(constant, *outermost_locker);
    }
    return true;
  });
  return locks;
}

}  // namespace vm
