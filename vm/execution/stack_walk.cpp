#include "vm/execution/stack_walk.h"

#include <algorithm>
#include <utility>

#include "vm/classes/modules.h"
#include "vm/execution/frame_cursor.h"
#include "vm/interpreter/interpreter.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/fiber.h"
#include "vm/threads/monitors.h"

namespace vm {
namespace {

/// Either visitor ends the walk by returning false.
template <class VisitRecord, class VisitCompiled>
void for_each_frame(Thread& thread, VisitRecord visit_record, VisitCompiled visit_compiled) {
  for (FrameCursor cursor(thread); cursor.step(visit_record, visit_compiled);) continue;
}

void visit_unless_null(auto& word, support::FunctionRef<void(gc::Address&)> visit) {
  if (word) visit(reinterpret_cast<gc::Address&>(word));
}

void visit_frames(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                  support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  const gc::Slot* last_keeper = nullptr;
  const auto keep = [&](gc::Slot& keeper) {
    if (std::exchange(last_keeper, &keeper) != &keeper) visit_keeper(keeper);
  };
  for (FrameCursor cursor(thread); visit_next_frame(cursor, visit, keep);) continue;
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
  bool wants_more = true;
  const auto visit_record = [&](Frame& record) {
    const std::optional<Activation> activation = activation_of(record);
    return wants_more = !activation || visit(*activation);
  };
  const auto visit_compiled = [&](const CompiledCode& code, const CompiledFrame& frame) {
    return wants_more = code.for_each_activation(frame, visit);
  };
  for (Thread* stack = &thread; stack && wants_more; stack = stack->is_virtual ? nullptr : stack->parent)
    for_each_frame(*stack, visit_record, visit_compiled);
}

bool only_forwards(const Method& method) {
  static LibraryClass accessor{"jdk/internal/reflect/MethodAccessorImpl"};
  const Class* accessor_class = accessor.if_loaded();
  return method.is_marked(classfile::kCompiledLambdaForm) ||
         (method.name == "invoke" && method.holder->name == "java/lang/reflect/Method") ||
         (accessor_class && method.holder->is_subtype_of(*accessor_class));
}

bool visit_next_frame(FrameCursor& cursor, support::FunctionRef<void(gc::Address&)> visit,
                      support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  const auto visit_record = [&](Frame& record) {
    if (record.method && record.method->holder->keeper) visit_keeper(*record.method->holder->keeper);
    if (record.kind != FrameKind::interpreted) return true;
    auto& frame = static_cast<InterpretedFrame&>(record);
    for_each_reference(frame, [&](classfile::Register live) { visit_unless_null(frame.registers()[live], visit); });
    return true;
  };
  if (cursor.is_among_frozen()) return false;
  return cursor.step(visit_record, [&](const CompiledCode& code, const CompiledFrame& frame) {
    visit_keeper(code.keeper());
    for (gc::Slot* constant : code.locked_constants()) visit_keeper(*constant);
    code.visit_roots(frame, visit);
    return true;
  });
}

void visit_one_stack(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                     support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  thread.handles.for_each([&](Object*& handle) { visit_unless_null(handle, visit); });
  visit_frames(thread, visit, visit_keeper);
}

void visit_roots_beside_frames(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                               support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  for (const auto field : Thread::kRootFields) visit_unless_null(thread.*field, visit);
  thread.handles.for_each([&](Object*& handle) { visit_unless_null(handle, visit); });
  for (Thread* stack = thread.parent; stack; stack = stack->parent) visit_one_stack(*stack, visit, visit_keeper);
}

void visit_roots(Thread& thread, support::FunctionRef<void(gc::Address&)> visit,
                 support::FunctionRef<void(gc::Slot&)> visit_keeper) {
  visit_roots_beside_frames(thread, visit, visit_keeper);
  visit_frames(thread, visit, visit_keeper);
}

std::vector<HeldLock> held_locks(Thread& active, Thread& stack) {
  thaw_all_frames(active, stack);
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
