/// MethodHandleNatives. The library compiles method handles to bytecode; the VM only ties a MemberName to its member.
#include "runtime/natives/member_name.h"

#include "runtime/natives/reflection.h"
#include "runtime/natives/table.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/initialization.h"
#include "vm/classes/resolution.h"
#include "vm/compilation/assumptions.h"
#include "vm/execution/method_handles.h"
#include "vm/objects/boxes.h"

namespace runtime {
namespace {

/// MemberName.flags holds the modifiers, these, and a ReferenceKind.
enum : std::int32_t {
  kIsMethod = 0x10000,
  kIsConstructor = 0x20000,
  kIsField = 0x40000,
  kIsCallerSensitive = 0x100000,
  kIsTrustedFinal = 0x200000,
  kIsHidden = 0x400000,
};
constexpr int kKindShift = 24;

using classfile::ReferenceKind;
using enum ReferenceKind;

LibraryField<Object*> member_class{"java/lang/invoke/MemberName", "clazz"};
LibraryField<Object*> member_name{"java/lang/invoke/MemberName", "name"};
LibraryField<Object*> member_type{"java/lang/invoke/MemberName", "type"};
LibraryField<std::int32_t> flags{"java/lang/invoke/MemberName", "flags"};
LibraryField<Object*> result_type{"java/lang/invoke/MethodType", "rtype"};
LibraryField<Object*> parameter_types{"java/lang/invoke/MethodType", "ptypes"};

ReferenceKind kind_of(Handle member) { return ReferenceKind(flags.get(member) >> kKindShift & 0xf); }

/// A member's type is a MethodType, a Class, or a descriptor already.
std::string descriptor_of(Thread& thread, Object* type) {
  if (string_class.is_instance(type)) return to_utf8(thread, type);
  if (class_class.is_instance(type)) return class_of_mirror(type).descriptor();
  std::string descriptor = "(";
  auto* parameters = static_cast<Array*>(parameter_types.get(thread, type));
  for (std::int32_t i = 0; i < parameters->length; ++i)
    descriptor += class_of_mirror(element(thread, parameters, i)).descriptor();
  return descriptor + ")" + class_of_mirror(result_type.get(thread, type)).descriptor();
}

void bind(Thread& thread, Handle member, Member& target, const Class& holder, std::int32_t bits, ReferenceKind kind) {
  member_class.set(thread, member, mirror_of(thread, holder));
  flags.set(member, bits | kind << kKindShift);
  member_name_target.set(member, &target);
}

void bind_field(Thread& thread, Handle member, Field& field, bool is_setter) {
  const ReferenceKind getter = field.is_static() ? kGetStatic : kGetField;
  const ReferenceKind setter = field.is_static() ? kPutStatic : kPutField;
  const std::int32_t bits = field.access | kIsField | (is_trusted_final(field) ? kIsTrustedFinal : 0);
  bind(thread, member, field, *field.holder, bits, is_setter ? setter : getter);
}

bool needs_selection(const Method& method) {
  return !method.is_constructor() && !method.is(classfile::kPrivate) && !method.is(classfile::kFinal) &&
         !method.holder->is(classfile::kFinal);
}

/// Chooses the cheapest kind of reference that calls the right method.
void bind_method(Thread& thread, Handle member, Method& method, const Class& named, bool is_special) {
  const Class* holder = method.holder;
  ReferenceKind kind = kInvokeVirtual;
  if (method.is_static()) {
    kind = kInvokeStatic;
  } else if (is_special || !needs_selection(method)) {
    kind = kInvokeSpecial;
  } else if (holder->is_interface() && named.is_interface()) {
    kind = kInvokeInterface;
  } else if (holder->is_interface()) {
    holder = &named;  // the library wants a class for a virtual call
  }
  bind(thread, member, method, *holder, member_flags(method), kind);
}

void init_from_reflection(Thread& thread, Handle member, Handle reflected) {
  if (is_reflected_field(reflected)) return bind_field(thread, member, reflected_field(thread, reflected), false);
  Method& method = reflected_method(thread, reflected);
  // The library sees that the member is still unresolved, and makes an invoker.
  if (is_signature_polymorphic(method)) return;
  bind_method(thread, member, method, *method.holder, false);
}

Method& resolve_callee(Thread& thread, Class* caller, Class& named, classfile::NameAndType wanted, ReferenceKind kind) {
  const bool expect_interface = kind == kInvokeInterface || (kind != kInvokeVirtual && named.is_interface());
  Method& method = resolve_method(thread, caller, named, wanted, expect_interface);
  if (method.is_constructor() && method.holder != &named)
    throw_formatted(thread, "java/lang/NoSuchMethodError", "{}: method 'void <init>({})' not found", named.java_name(),
                    classfile::source_parameters(wanted.descriptor));
  if (method.is_static() != (kind == kInvokeStatic))
    throw_formatted(thread, kIncompatible, "{} method '{}'",
                    method.is_static() ? "Expecting non-static" : "Expected static", method.source_signature());
  return kind == kInvokeSpecial && caller ? select_special(thread, *caller, named, method) : method;
}

void resolve_member(Thread& thread, Handle member, Class* caller) {
  Class& named = class_of_mirror(member_class.get(thread, member));
  const std::string name = to_utf8(thread, member_name.get(thread, member));
  const std::string descriptor = descriptor_of(thread, member_type.get(thread, member));
  const ReferenceKind kind = kind_of(member);
  if (named.file) link_class(thread, named);

  if (flags.get(member) & kIsField) {
    // The library checks access to fields itself.
    bind_field(thread, member, resolve_field(thread, nullptr, named, {name, descriptor}), kind >= kPutField);
  } else {
    if (name == "<clinit>" || named.is_primitive()) throw_new(thread, "java/lang/NoSuchMethodError", name);
    bind_method(thread, member, resolve_callee(thread, caller, named, {name, descriptor}, kind), named,
                kind == kInvokeSpecial);
  }
}

Handle resolve(Thread& thread, Handle member, Handle caller, std::int32_t /*lookup_mode*/, bool is_speculative) {
  if (member_name_target.get(member) && !(flags.get(member) & kIsField)) return member;
  try {
    resolve_member(thread, member, caller ? &class_of_mirror(caller) : nullptr);
    return member;
  } catch (const Thrown&) {
    if (!is_speculative || !linkage_error.is_instance(thread.pending_exception)) throw;
    take_exception(thread);
    return {};
  }
}

/// Fills in what the library left out, or dropped.
void expand(Thread& thread, Handle member) {
  const Member& target = *member_name_target.get(member);
  if (!member_class.get(thread, member)) member_class.set(thread, member, mirror_of(thread, *target.holder));
  if (!member_name.get(thread, member)) member_name.set(thread, member, intern(thread, target.name));
  if (!member_type.get(thread, member)) member_type.set(thread, member, intern(thread, target.descriptor));
}

std::int64_t field_offset(Thread& /*thread*/, Object* member) {
  return static_cast<Field*>(member_name_target.get(member))->offset;
}

Object* field_base(Thread& thread, Object* member) {
  return mirror_of(thread, *member_name_target.get(member)->holder);
}

/// For the library's assertions: an index that is negative for a direct call, and what it is an index into.
Handle describe_target(Thread& thread, Handle member) {
  const bool is_field = flags.get(member) & kIsField;
  const bool is_direct = kind_of(member) == kInvokeStatic || kind_of(member) == kInvokeSpecial;
  const std::int64_t index = is_field ? field_offset(thread, *member) : is_direct ? -1 : 0;
  const std::array parts{box(thread, Type::long_, index), is_field ? member_class.handle(thread, member) : member};
  return new_array_of(thread, object_class.loaded(thread), parts);
}

const NativeTable member_name_natives{"java/lang/invoke/MethodHandleNatives",
                                      {
                                          {"init", native_entry<init_from_reflection>},
                                          {"resolve", native_entry<resolve>},
                                          {"expand", native_entry<expand>},
                                          {"objectFieldOffset", leaf_entry<field_offset>},
                                          {"staticFieldOffset", leaf_entry<field_offset>},
                                          {"staticFieldBase", leaf_entry<field_base>},
                                          {"setCallSiteTargetNormal", native_entry<set_call_site_target>},
                                          {"setCallSiteTargetVolatile", native_entry<set_call_site_target>},
                                          {"getMemberVMInfo", native_entry<describe_target>},
                                          {"getNamedCon", does_nothing},
                                      }};

}  // namespace

std::int32_t member_flags(const Method& method) {
  return method.access | (method.is_constructor() ? kIsConstructor : kIsMethod) |
         (method.is_marked(classfile::kCallerSensitive) ? kIsCallerSensitive : 0) |
         (method.is_hidden() ? kIsHidden : 0);
}

}  // namespace runtime
