#include "vm/interpreter/scoped_values.h"

#include "vm/objects/library.h"
#include "vm/threads/fiber.h"
#include "vm/threads/safepoints.h"

namespace vm {
namespace {

LibraryField<Object*> scoped_value_bindings{"java/lang/Thread", "scopedValueBindings"};
LibraryField<Object*> outer_bindings{"java/lang/ScopedValue$Snapshot", "prev"};

Object* bindings_in(InterpretedFrame& frame) { return from_word<Object*>(frame.registers()[1]); }

}  // namespace

bool binds_scoped_values(const Method& method) {
  return method.name == "runWith" && (method.holder->is_boot_class("java/lang/ScopedValue$Carrier") ||
                                      method.holder->is_boot_class("java/lang/Thread"));
}

void unbind_scoped_values(Thread& thread, InterpretedFrame& frame) {
  if (frame.method->holder->name == "java/lang/Thread") return;  // it only passes on those that the thread inherited
  thread.scoped_value_cache = nullptr;
  scoped_value_bindings.set(thread, thread.java_thread, outer_bindings.get(thread, bindings_in(frame)));
}

Object* find_scoped_values(Thread& thread) {
  for (Thread* stack = &thread; stack; stack = stack->is_virtual ? nullptr : stack->parent) {
    finish_stack_update(thread, *stack);
    thaw_all_frames(thread, *stack);
    for (Frame* record = stack->top_frame; record; record = record->previous)
      if (record->kind == FrameKind::interpreted && binds_scoped_values(*record->method))
        return bindings_in(static_cast<InterpretedFrame&>(*record));
  }
  return nullptr;
}

}  // namespace vm
