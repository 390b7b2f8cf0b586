#include "vm/interpreter/first_call.h"

#include <vector>

#include "vm/classes/dispatch.h"
#include "vm/execution/calls.h"
#include "vm/execution/native_entry.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/lock_list.h"
#include "vm/objects/allocation.h"
#include "vm/shortcuts/table.h"
#include "vm/vm.h"

namespace vm {
namespace {

/// Binding may run Java code, so the arguments wait in handles.
Word bind_and_call(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  VmCall call(*thread, __builtin_frame_address(0), method);
  return call.run([&] {
    const IncomingArguments incoming(*thread, a0, a1, a2, a3);
    std::vector<Argument> arguments;
    for (const classfile::Type type : method->argument_types()) {
      const std::size_t index = arguments.size();
      arguments.push_back(type == classfile::Type::reference ? Argument(incoming.get<Handle>(index)) : incoming[index]);
    }
    method->entry = host().bind_native(*thread, *method);
    call.frame().kind = FrameKind::transition;  // the native pushes a frame of its own
    // Not invoke(), which would pin a fiber that has come to yield.
    OutgoingArguments outgoing(*thread);
    for (const Argument& argument : arguments) outgoing.add(argument.word());
    return outgoing.call(*method);
  });
}

Word call_abstract(Thread* thread, Word a0, Word /*a1*/, Word /*a2*/, Word /*a3*/, Method* method) {
  return VmCall(*thread, __builtin_frame_address(0)).run([&]() -> Word {
    throw_abstract_method(*thread, from_word<Object*>(a0)->klass(), *method);
  });
}

/// Null if an exception is pending.
Entry translate(Thread& thread, Method& method, void* frame_pointer) {
  return VmCall(thread, frame_pointer).run([&] {
    const bool lists_locks = MethodCode::of(thread, method).top_tier == Tier::interpreter;
    const Entry entry = lists_locks ? interpret_with_lock_list : interpret;
    Entry untouched = first_call;
    method.entry.compare_exchange_strong(untouched, entry);  // unless it has been compiled meanwhile
    return entry;
  });
}

Word construct_object(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  if (!from_word<Object*>(a0)->klass().has_finalizer) return 0;
  [[clang::musttail]] return native_entry<register_finalizer>(thread, a0, a1, a2, a3, method);
}

Entry own_entry(const Method& method) {
  if (is_object_constructor(method)) return construct_object;
  const Shortcut* shortcut = find_shortcut(method);
  return shortcut ? shortcut->code.entry : nullptr;
}

}  // namespace

bool is_object_constructor(const Method& method) { return !method.holder->super && method.is_constructor(); }

Word first_call(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  if (const Entry entry = own_entry(*method)) {
    method->entry = entry;
    [[clang::musttail]] return entry(thread, a0, a1, a2, a3, method);
  }
  [[clang::musttail]] return run_library_code(thread, a0, a1, a2, a3, method);
}

Word run_library_code(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  if (method->is(classfile::kNative)) [[clang::musttail]]
    return bind_and_call(thread, a0, a1, a2, a3, method);
  if (!method->info->code) [[clang::musttail]]
    return call_abstract(thread, a0, a1, a2, a3, method);
  const Entry entry = translate(*thread, *method, __builtin_frame_address(0));
  if (!entry) return 0;
  [[clang::musttail]] return entry(thread, a0, a1, a2, a3, method);
}

}  // namespace vm
