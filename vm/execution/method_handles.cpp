#include "vm/execution/method_handles.h"

#include <map>
#include <mutex>

#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/execution/calls.h"
#include "vm/execution/native_entry.h"

namespace vm {
namespace {

Method* method_named_by(Object* member_name) { return static_cast<Method*>(member_name_target.get(member_name)); }

Method* trailing_target(Thread* thread, Word a0, Word a1, Word a2, Word a3, const Method* intrinsic) {
  return method_named_by(IncomingArguments(*thread, a0, a1, a2, a3).get<Object*>(intrinsic->argument_count - 1));
}

// These end in tail calls, so that a stack walk goes straight from the target to a compiled caller. The target ignores
// the MemberName that it is handed beyond its own arguments.

Word invoke_basic(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* /*intrinsic*/) {
  Method* target = basic_target(*thread, from_word<Object*>(a0));
  [[clang::musttail]] return target->entry.load()(thread, a0, a1, a2, a3, target);
}

Word link_to_static(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* intrinsic) {
  Method* target = trailing_target(thread, a0, a1, a2, a3, intrinsic);
  [[clang::musttail]] return target->entry.load()(thread, a0, a1, a2, a3, target);
}

/// Throws what a call deserves that has a null receiver, or nothing to select.
Word fail_to_select(Thread* thread, Word a0, Word /*a1*/, Word /*a2*/, Word /*a3*/, Method* resolved) {
  VmCall(*thread, __builtin_frame_address(0)).run([&] {
    select_for(*thread, Handle(*thread, from_word<Object*>(a0)), *resolved);
  });
  return 0;
}

template <bool Selects>
Word link_to_instance(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* intrinsic) {
  Method* resolved = trailing_target(thread, a0, a1, a2, a3, intrinsic);
  auto* receiver = from_word<Object*>(a0);
  Method* target = !receiver ? nullptr : Selects ? find_selected(receiver->klass(), *resolved) : resolved;
  if (!target) [[clang::musttail]]
    return fail_to_select(thread, a0, a1, a2, a3, resolved);
  [[clang::musttail]] return target->entry.load()(thread, a0, a1, a2, a3, target);
}

Word link_to_native(Thread& thread) {
  throw_new(thread, "java/lang/UnsupportedOperationException", "minivm does not support foreign-function calls");
}

Entry intrinsic_entry(std::string_view name) {
  if (name == "invokeBasic") return invoke_basic;
  if (name == "linkToStatic") return link_to_static;
  if (name == "linkToSpecial") return link_to_instance<false>;
  if (name == "linkToVirtual" || name == "linkToInterface") return link_to_instance<true>;
  if (name == "linkToNative") return native_entry<link_to_native>;
  return nullptr;
}

}  // namespace

Method* basic_target(Thread& thread, Object* handle) {
  Object* entry = form_entry.get(thread, handle_form.get(thread, handle));
  return entry ? method_named_by(entry) : nullptr;
}

bool declares_polymorphic_methods(const Class& klass) {
  return (klass.name == "java/lang/invoke/MethodHandle" || klass.name == "java/lang/invoke/VarHandle") &&
         klass.loader->is_boot();
}

bool is_signature_polymorphic(const Method& method) {
  return method.is(classfile::kNative) && method.is(classfile::kVarargs) &&
         declares_polymorphic_methods(*method.holder);
}

Method* method_handle_intrinsic(Method& declared, std::string_view descriptor) {
  const Entry entry = intrinsic_entry(declared.name);
  if (!entry) return nullptr;

  static std::mutex mutex;
  static auto& intrinsics = *new std::map<std::pair<Method*, std::string>, Method>;
  const std::lock_guard lock(mutex);
  const auto [place, is_new] = intrinsics.try_emplace({&declared, std::string(descriptor)});
  Method& intrinsic = place->second;
  if (is_new) {
    static_cast<Member&>(intrinsic) = declared;
    intrinsic.descriptor = place->first.second;
    intrinsic.access = (declared.access & ~classfile::kVarargs) | classfile::kFinal | classfile::kSynthetic;
    intrinsic.marks |= classfile::kHidden;
    intrinsic.read_descriptor();
    intrinsic.entry = entry;
  }
  return &intrinsic;
}

}  // namespace vm
