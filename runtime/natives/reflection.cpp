#include "runtime/natives/reflection.h"

#include "runtime/natives/table.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"

namespace runtime {
namespace {

// The flags that JVMS 4.5 and 4.6 assign.
constexpr std::int32_t kFieldModifiers = 0x50df;
constexpr std::int32_t kMethodModifiers = 0x1dff;

/// One of the three classes. An object's `slot` is the member's index in its holder.
struct ReflectionClass {
  constexpr ReflectionClass(std::string_view name, std::string_view constructor_descriptor)
      : klass(name), constructor(name, "<init>", constructor_descriptor), holder(name, "clazz"), slot(name, "slot") {}

  LibraryClass klass;
  LibraryMethod constructor;
  LibraryField<Object*> holder;
  LibraryField<std::int32_t> slot;
};

ReflectionClass fields{"java/lang/reflect/Field",
                       "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V"};
ReflectionClass methods{"java/lang/reflect/Method",
                        "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/lang/Class;[Ljava/lang/Class;II"
                        "Ljava/lang/String;[B[B[B)V"};
ReflectionClass constructors{"java/lang/reflect/Constructor",
                             "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V"};

LibraryClass parameter_class{"java/lang/reflect/Parameter"};
LibraryMethod parameter_constructor{"java/lang/reflect/Parameter", "<init>",
                                    "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"};

Handle type_mirror(Thread& thread, const Class& user, std::string_view descriptor) {
  return mirror_handle(thread, load_type(thread, *user.loader, descriptor));
}

template <class MemberType>
Handle reflect_all(Thread& thread, ReflectionClass& kind, std::vector<MemberType>& members, bool only_public,
                   bool (*is_shown)(const MemberType&)) {
  std::vector<Handle> objects;
  for (MemberType& member : members)
    if (is_shown(member) && (!only_public || member.is(classfile::kPublic))) objects.push_back(reflect(thread, member));
  return new_array_of(thread, kind.klass.loaded(thread), objects);
}

Class& linked_class(Thread& thread, Handle mirror) {
  Class& klass = class_of_mirror(mirror);
  if (klass.file) link_class(thread, klass);
  return klass;
}

Handle declared_fields(Thread& thread, Handle self, bool only_public) {
  return reflect_all<Field>(thread, fields, linked_class(thread, self).fields, only_public,
                            [](const Field& field) { return field.info != nullptr; });
}

Handle declared_methods(Thread& thread, Handle self, bool only_public) {
  return reflect_all<Method>(thread, methods, linked_class(thread, self).methods, only_public,
                             [](const Method& method) { return !method.name.starts_with('<'); });
}

Handle declared_constructors(Thread& thread, Handle self, bool only_public) {
  return reflect_all<Method>(thread, constructors, linked_class(thread, self).methods, only_public,
                             [](const Method& method) { return method.is_constructor(); });
}

Handle reflect_component(Thread& thread, Class& record, const classfile::RecordComponent& component) {
  constexpr std::string_view kHolder = "java/lang/reflect/RecordComponent";
  const Handle object = new_instance(thread, LibraryClass(kHolder).initialized(thread));
  const auto set = [&](std::string_view name, Handle value) {
    LibraryField<Object*>(kHolder, name).set(thread, object, value);
  };
  set("clazz", mirror_handle(thread, record));
  set("name", intern(thread, component.name));
  set("type", type_mirror(thread, record, component.descriptor));
  set("signature", string_or_null(thread, component.generic_signature));
  set("annotations", bytes_or_null(thread, component.annotations));
  set("typeAnnotations", bytes_or_null(thread, component.type_annotations));
  if (Method* accessor = record.declared_method(component.name, fmt::format("(){}", component.descriptor)))
    set("accessor", reflect(thread, *accessor));
  return object;
}

Handle record_components(Thread& thread, Handle self) {
  Class& record = class_of_mirror(self);
  if (!record.file || !record.file->record_components) return {};
  std::vector<Handle> objects;
  for (const classfile::RecordComponent& component : *record.file->record_components)
    objects.push_back(reflect_component(thread, record, component));
  return new_array_of(thread, LibraryClass("java/lang/reflect/RecordComponent").loaded(thread), objects);
}

const NativeTable class_member_natives{"java/lang/Class",
                                       {
                                           {"getDeclaredFields0", native_entry<declared_fields>},
                                           {"getDeclaredMethods0", native_entry<declared_methods>},
                                           {"getDeclaredConstructors0", native_entry<declared_constructors>},
                                           {"getRecordComponents0", native_entry<record_components>},
                                       }};

Handle parameters(Thread& thread, Handle executable) {
  const auto& declared = reflected_method(thread, executable).info->parameters;
  if (!declared) return {};
  std::vector<Handle> objects;
  for (const classfile::MethodParameter& parameter : *declared) {
    const Handle name = parameter.name ? new_string(thread, *parameter.name) : Handle();
    objects.push_back(construct(thread, parameter_constructor, name, parameter.access, executable, objects.size()));
  }
  return new_array_of(thread, parameter_class.loaded(thread), objects);
}

Handle method_type_annotations(Thread& thread, Handle executable) {
  return bytes_or_null(thread, reflected_method(thread, executable).info->type_annotations);
}
Handle field_type_annotations(Thread& thread, Handle field) {
  return bytes_or_null(thread, reflected_field(thread, field).info->type_annotations);
}

const NativeTable executable_natives{"java/lang/reflect/Executable",
                                     {
                                         {"getParameters0", native_entry<parameters>},
                                         {"getTypeAnnotationBytes0", native_entry<method_type_annotations>},
                                     }};
const NativeTable field_natives{"java/lang/reflect/Field",
                                {{"getTypeAnnotationBytes0", native_entry<field_type_annotations>}}};

}  // namespace

Handle reflect(Thread& thread, Method& method) {
  Class& holder = *method.holder;
  const classfile::MethodInfo& info = *method.info;
  const classfile::Signature signature(method.descriptor);

  std::vector<Class*> parameter_types;
  for (const std::string_view parameter : signature.parameters)
    parameter_types.push_back(&load_type(thread, *holder.loader, parameter));
  std::vector<Class*> exception_types;
  for (const classfile::PoolIndex index : info.checked_exceptions)
    exception_types.push_back(&load_class(thread, *holder.loader, holder.file->pool.text(index)));

  const Handle mirror = mirror_handle(thread, holder);
  const Handle parameters = new_class_array(thread, parameter_types);
  const Handle exceptions = new_class_array(thread, exception_types);
  const Handle generic_signature = string_or_null(thread, info.generic_signature);
  const Handle annotations = bytes_or_null(thread, info.annotations);
  const Handle parameter_annotations = bytes_or_null(thread, info.parameter_annotations);
  const std::int32_t modifiers = method.access & kMethodModifiers;
  const std::ptrdiff_t slot = &method - holder.methods.data();
  if (method.is_constructor())
    return construct(thread, constructors.constructor, mirror, parameters, exceptions, modifiers, slot,
                     generic_signature, annotations, parameter_annotations);
  return construct(thread, methods.constructor, mirror, intern(thread, method.name), parameters,
                   type_mirror(thread, holder, signature.result), exceptions, modifiers, slot, generic_signature,
                   annotations, parameter_annotations, bytes_or_null(thread, info.annotation_default));
}

Handle reflect(Thread& thread, Field& field) {
  Class& holder = *field.holder;
  return construct(thread, fields.constructor, mirror_handle(thread, holder), intern(thread, field.name),
                   type_mirror(thread, holder, field.descriptor), field.access & kFieldModifiers,
                   is_trusted_final(field), &field - holder.fields.data(),
                   string_or_null(thread, field.info->generic_signature),
                   bytes_or_null(thread, field.info->annotations));
}

Method& reflected_method(Thread& thread, Ref executable) {
  ReflectionClass& kind = methods.klass.is_instance(executable) ? methods : constructors;
  return class_of_mirror(kind.holder.get(thread, executable)).methods[kind.slot.get(executable)];
}

Field& reflected_field(Thread& thread, Ref field) {
  return class_of_mirror(fields.holder.get(thread, field)).fields[fields.slot.get(field)];
}

bool is_reflected_field(Ref member) { return fields.klass.is_instance(member); }

bool is_trusted_final(const Field& field) {
  const Class& holder = *field.holder;
  const bool is_record = holder.file->record_components && holder.super->name == "java/lang/Record";
  return field.is(classfile::kFinal) && (field.is_static() || holder.is_hidden || is_record);
}

}  // namespace runtime
