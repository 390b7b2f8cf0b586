/// Handlers that make objects, test their types, lock them, and load constants from the pool.
#include <array>

#include "vm/interpreter/handlers.h"
#include "vm/objects/allocation.h"
#include "vm/objects/boxes.h"
#include "vm/threads/monitors.h"

namespace vm {
namespace {

using classfile::Instruction;
using classfile::Op;

Word load_reference(Thread* thread, Step* step, Word* r) {
  r[step->dst] = to_word(load(*thread, *step->linked<gc::Slot>()));
  CONTINUE_AT(step + 1);
}

Word load_primitive(Thread* thread, Step* step, Word* r) {
  r[step->dst] = unbox(load(*thread, *step->linked<gc::Slot>()));
  CONTINUE_AT(step + 1);
}

void make_object(Thread& thread, Step& step, Word* r) {
  r[step.dst] = to_word(*new_instance(thread, *step.linked<Class>()));
}

Word new_object(Thread* thread, Step* step, Word* r) {
  const Class& klass = *step->linked<Class>();
  Object* object = try_allocate(*thread, klass, klass.fixed_size);
  if (!object) [[unlikely]]
    CONTINUE_IN(slowly<make_object>, step);
  r[step->dst] = to_word(object);
  CONTINUE_AT(step + 1);
}

void make_array(Thread& thread, Step& step, Word* r) {
  r[step.dst] = to_word(*new_array(thread, *step.linked<Class>(), from_word<std::int32_t>(r[step.a])));
}

Word new_one_array(Thread* thread, Step* step, Word* r) {
  const Class& klass = *step->linked<Class>();
  // A negative length looks too large for any buffer.
  const auto length = from_word<std::uint32_t>(r[step->a]);
  auto* array = static_cast<Array*>(try_allocate(*thread, klass, klass.array_size(length)));
  if (!array) [[unlikely]]
    CONTINUE_IN(slowly<make_array>, step);
  array->length = static_cast<std::int32_t>(length);
  r[step->dst] = to_word(array);
  CONTINUE_AT(step + 1);
}

void make_multi_array(Thread& thread, Step& step, Word* r) {
  const MethodCode& code = *InterpretedFrame::of(r).code;
  std::array<std::int32_t, classfile::kMaxDimensions> lengths;
  std::size_t count = 0;
  for (const classfile::Operand length : code.code.arguments(code.instruction_of(&step)))
    lengths[count++] = from_word<std::int32_t>(r[length.reg]);
  r[step.dst] = to_word(*new_multi_array(thread, *step.linked<Class>(), std::span(lengths).first(count)));
}

/// Null does not resolve the class, so for null the step need not be linked.
template <bool IfNull>
bool passes_type_test(Step* step, const Object* object) {
  if (!object) {
    note_event(step, kSawNull);
    return IfNull;
  }
  note_class(step, object);
  return object->klass().is_subtype_of(*step->linked<Class>());
}

void fail_cast(Thread& thread, Step& step, Word* r) {
  throw_object(thread, new_class_cast(thread, object_in(r[step.a])->klass(), *step.linked<Class>()));
}

Word check_cast(Thread* thread, Step* step, Word* r) {
  if (!passes_type_test<true>(step, object_in(r[step->a]))) [[unlikely]]
    CONTINUE_IN(slowly<fail_cast>, step);
  CONTINUE_AT(step + 1);
}

Word instance_of(Thread* thread, Step* step, Word* r) {
  r[step->dst] = to_word(passes_type_test<false>(step, object_in(r[step->a])));
  CONTINUE_AT(step + 1);
}

template <void (*Operation)(Thread&, Handle)>
void use_monitor(Thread& thread, Step& step, Word* r) {
  Operation(thread, Handle(thread, object_in(r[step.a])));
}

template <bool (*Try)(Thread&, Object*), void (*Operation)(Thread&, Handle)>
Word monitor(Thread* thread, Step* step, Word* r) {
  if (!r[step->a]) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);
  if (!Try(*thread, object_in(r[step->a]))) [[unlikely]]
    CONTINUE_IN(slowly<use_monitor<Operation>>, step);
  CONTINUE_AT(step + 1);
}

}  // namespace

StepHandler object_handler(const Instruction& instruction, const Step& step) {
  switch (instruction.op) {
    case Op::load_constant: return instruction.type == classfile::Type::reference ? load_reference : load_primitive;
    case Op::new_object: return step.linked<Class>()->needs_setting_up() ? slowly<make_object> : new_object;
    case Op::new_array: return new_one_array;
    case Op::new_multi_array: return slowly<make_multi_array>;
    case Op::check_cast: return check_cast;
    case Op::instance_of: return instance_of;
    case Op::monitor_enter: return monitor<try_monitor_enter, monitor_enter>;
    default: return monitor<try_monitor_exit, monitor_exit>;
  }
}

}  // namespace vm
