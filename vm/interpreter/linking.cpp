#include "vm/interpreter/linking.h"

#include <algorithm>

#include "classfile/finals.h"
#include "vm/classes/constants.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"
#include "vm/classes/resolution.h"
#include "vm/execution/exceptions.h"
#include "vm/execution/method_handles.h"
#include "vm/objects/allocation.h"

namespace vm {
namespace {

using classfile::Instruction;
using classfile::Op;

void check_final_write(Thread& thread, const Method& writer, const Field& field) {
  const auto fail = [&](std::string_view place) {
    throw_formatted(thread, kIllegalAccess, "Update to {} final field {}.{} attempted from a different {}",
                    field.is_static() ? "static" : "non-static", field.holder->java_name(), field.name, place);
  };
  if (writer.holder != field.holder)
    fail(fmt::format("class ({}) than the field's declaring class", writer.holder->java_name()));
  const std::string_view initializer = field.is_static() ? "<clinit>" : "<init>";
  if (writer.holder->file->major_version >= classfile::kStrictFinalsVersion && writer.name != initializer)
    fail(fmt::format("method ({}) than the initializer method {} ", writer.name, initializer));
}

/// Whether the next instruction compares what this one reads, and nothing else uses it. Were such a read to keep its
/// object alive, a loop that waits for a weak field to clear would never end.
bool is_only_compared(MethodCode& code, const Step& step) {
  const std::uint32_t next = code.index_of(&step) + 1;
  const Op op = code.code.instructions[next].op;
  if (op != Op::branch && op != Op::branch_zero) return false;
  if (std::ranges::count(code.code.locals, step.dst) != 0) return false;  // a local keeps its object
  bool is_used_later = false;
  code.liveness().for_each_live_across(next, [&](classfile::Operand live) { is_used_later |= live.reg == step.dst; });
  return !is_used_later;
}

Field* link_field(Thread& thread, MethodCode& code, const Instruction& instruction, Step& step) {
  Field& field = resolve_field(thread, *code.method.holder, instruction.index);
  const bool writes = instruction.op == Op::put_field || instruction.op == Op::put_static;
  const bool wants_static = instruction.op == Op::get_static || instruction.op == Op::put_static;
  if (field.is_static() != wants_static)
    throw_formatted(thread, kIncompatible, "Expected {} field {}.{}", wants_static ? "static" : "non-static",
                    field.holder->java_name(), field.name);
  if (writes && field.is(classfile::kFinal)) check_final_write(thread, code.method, field);
  if (!writes && field.is_weak() && is_only_compared(code, step)) step.events |= kOnlyCompared;
  step.operand = static_cast<std::int32_t>(field.offset);
  return &field;
}

/// Each instruction is a call site of its own, even if it shares its pool entry.
void* link_dynamic(Thread& thread, Class& caller, Step& step, support::FunctionRef<DynamicCall()> link) {
  step.dispatch = Dispatch::dynamic;
  std::unique_ptr<DynamicCall> ours;
  void* winner = resolve_once(thread, caller, step.link, [&] {
    ours = std::make_unique<DynamicCall>(link());
    return ours.get();
  });
  return winner == ours.get() ? ours.release() : winner;
}

void* link_call(Thread& thread, Class& caller, const Instruction& instruction, Step& step) {
  Method& resolved = resolve_method(thread, caller, instruction.index);
  if (resolved.is_static() != (instruction.op == Op::invoke_static)) {
    const std::string_view complaint = !resolved.is_static()                  ? "Expected static"
                                       : instruction.op == Op::invoke_virtual ? "Expecting non-static"
                                                                              : "Expected instance not static";
    throw_formatted(thread, kIncompatible, "{} method '{}'", complaint, resolved.source_signature());
  }

  const classfile::MemberRef member = caller.file->pool.member(instruction.index);
  if (is_signature_polymorphic(resolved))
    return link_dynamic(thread, caller, step,
                        [&] { return link_polymorphic_call(thread, caller, resolved, member.descriptor); });
  Class& named = resolve_class(thread, caller, member.class_index);
  if (instruction.op == Op::invoke_special) {
    if (caller.is_interface() && !resolved.is_constructor()) step.operand = static_cast<std::int32_t>(caller.word());
    return &select_special(thread, caller, named, resolved);
  }
  if (resolved.dispatch_index != Method::kNoIndex)
    step.dispatch = resolved.holder->is_interface() ? Dispatch::itable : Dispatch::vtable;
  if (instruction.op == Op::invoke_interface && (step.dispatch != Dispatch::itable || &named != resolved.holder))
    step.operand = static_cast<std::int32_t>(named.word());
  return &resolved;
}

void* resolve(Thread& thread, MethodCode& code, const Instruction& instruction, Step& step) {
  Class& holder = *code.method.holder;
  const auto index = static_cast<classfile::PoolIndex>(instruction.index);
  switch (instruction.op) {
    case Op::load_constant: return &resolve_constant(thread, holder, index);
    case Op::get_field:
    case Op::put_field:
    case Op::get_static:
    case Op::put_static: return link_field(thread, code, instruction, step);
    case Op::new_object: {
      Class& klass = resolve_class(thread, holder, index);
      check_instantiable(thread, klass, "java/lang/InstantiationError");
      return &klass;
    }
    case Op::new_array:
      return instruction.type == classfile::Type::reference
                 ? &array_class_of(thread, resolve_class(thread, holder, index))
                 : &primitive_array_class(instruction.type);
    case Op::new_multi_array:
    case Op::check_cast:
    case Op::instance_of: return &resolve_class(thread, holder, index);
    case Op::invoke_dynamic:
      return link_dynamic(thread, holder, step, [&] { return link_call_site(thread, holder, index); });
    default: return link_call(thread, holder, instruction, step);
  }
}

Class* class_to_initialize(Op op, const Step& step) {
  switch (op) {
    case Op::get_static:
    case Op::put_static: return step.linked<Field>()->holder;
    case Op::invoke_static: return step.linked<Method>()->holder;
    case Op::new_object: return step.linked<Class>();
    default: return nullptr;
  }
}

}  // namespace

bool link_step(Thread& thread, MethodCode& code, std::uint32_t index) {
  const Instruction& instruction = code.code.instructions[index];
  Step& step = code.steps[index];
  if (!step.linked<void>()) step.link.store(resolve(thread, code, instruction, step), std::memory_order_release);
  Class* klass = class_to_initialize(instruction.op, step);
  if (klass) initialize(thread, *klass);
  return !klass || klass->is_initialized();
}

}  // namespace vm
