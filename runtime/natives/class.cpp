/// java.lang.Class: what a class is, and how it relates to others. Its members are in reflection.cpp.
#include "runtime/natives/table.h"
#include "runtime/settings.h"
#include "vm/classes/access.h"
#include "vm/classes/loading.h"
#include "vm/classes/resolution.h"

namespace runtime {
namespace {

using classfile::InnerClass;
using classfile::PoolIndex;

LibraryField<Object*> cached_name{"java/lang/Class", "name"};

/// Arrays and primitives answer as a class with no attributes would.
const classfile::ClassFile& file_of(const Class& klass) {
  static const classfile::ClassFile none;
  return klass.file ? *klass.file : none;
}
const classfile::ClassFile& file_of(Ref mirror) { return file_of(class_of_mirror(mirror)); }

bool is_instance(Thread& /*thread*/, Object* self, Object* object) {
  return object && object->klass().is_subtype_of(class_of_mirror(self));
}

bool is_assignable_from(Thread& thread, Handle self, Handle other) {
  return class_argument(thread, other).is_subtype_of(class_of_mirror(self));
}

Object* superclass(Thread& thread, Object* self) {
  const Class& klass = class_of_mirror(self);
  return klass.super && !klass.is_interface() ? mirror_of(thread, *klass.super) : nullptr;
}

Handle interfaces(Thread& thread, Handle self) { return new_class_array(thread, class_of_mirror(self).interfaces); }

Handle init_name(Thread& thread, Handle self) {
  const Handle name = intern(thread, class_of_mirror(self).java_name());
  cached_name.set(thread, self, name);
  return name;
}

Handle primitive_named(Thread& thread, Handle name) {
  const std::string wanted = to_utf8(thread, name);
  for (const Type type : {Type::boolean, Type::char_, Type::float_, Type::double_, Type::byte, Type::short_, Type::int_,
                          Type::long_, Type::void_})
    if (classfile::keyword(type) == wanted) return mirror_handle(thread, primitive_class(type));
  throw_new(thread, "java/lang/ClassNotFoundException", wanted);
}

bool is_hidden(Thread& /*thread*/, Object* self) { return class_of_mirror(self).is_hidden; }
bool is_record(Thread& /*thread*/, Object* self) { return file_of(self).record_components.has_value(); }

std::int32_t access_flags(Thread& /*thread*/, Object* self) {
  const Class& klass = class_of_mirror(self);
  return klass.file ? klass.access : klass.modifiers();
}

std::int32_t file_version(Thread& thread, Handle self) {
  const Class& klass = class_of_mirror(self);
  const classfile::ClassFile& file = *(klass.file ? klass : object_class.loaded(thread)).file;
  return static_cast<std::int32_t>(std::uint32_t{file.minor_version} << 16 | file.major_version);
}

bool assertions_enabled(Thread& /*thread*/, Object* mirror) {
  const Class& klass = class_of_mirror(mirror);
  return klass.file && settings.assertions.enabled_for(klass.java_name(), klass.loader->is_boot());
}

Handle signature(Thread& thread, Handle self) { return string_or_null(thread, file_of(self).generic_signature); }
Handle annotations(Thread& thread, Handle self) { return bytes_or_null(thread, file_of(self).annotations); }
Handle type_annotations(Thread& thread, Handle self) { return bytes_or_null(thread, file_of(self).type_annotations); }

const InnerClass* own_inner_class_entry(const Class& klass) {
  return klass.file ? klass.file->inner_class(klass.name) : nullptr;
}

Handle simple_binary_name(Thread& thread, Handle self) {
  const InnerClass* entry = own_inner_class_entry(class_of_mirror(self));
  return entry && entry->simple_name ? intern(thread, file_of(self).pool.utf8(entry->simple_name)) : Handle();
}

Handle declaring_class(Thread& thread, Handle self) {
  Class& klass = class_of_mirror(self);
  const InnerClass* entry = own_inner_class_entry(klass);
  if (!entry || !entry->outer) return {};
  const Class& outer = resolve_class(thread, klass, entry->outer);
  if (!file_of(outer).inner_class(klass.name))
    throw_formatted(thread, kIncompatible, "{} and {} disagree on InnerClasses attribute", outer.java_name(),
                    klass.java_name());
  return mirror_handle(thread, outer);
}

Handle declared_classes(Thread& thread, Handle self) {
  Class& klass = class_of_mirror(self);
  std::vector<Class*> members;
  for (const InnerClass& entry : file_of(klass).inner_classes)
    if (entry.outer && klass.file->pool.text(entry.outer) == klass.name)
      members.push_back(&resolve_class(thread, klass, entry.inner));
  return new_class_array(thread, members);
}

/// The enclosing class, and the name and descriptor of the method, if any.
Handle enclosing_method(Thread& thread, Handle self) {
  Class& klass = class_of_mirror(self);
  const auto& enclosing = file_of(klass).enclosing_method;
  if (!enclosing) return {};
  classfile::NameAndType method;
  if (enclosing->name_and_type) method = klass.file->pool.name_and_type(enclosing->name_and_type);
  const std::array parts{mirror_handle(thread, resolve_class(thread, klass, enclosing->class_index)),
                         string_or_null(thread, method.name), string_or_null(thread, method.descriptor)};
  return new_array_of(thread, object_class.loaded(thread), parts);
}

/// Leaves out those that cannot be loaded, as the lists of nest members and permitted subclasses do.
std::vector<Class*> loadable_classes(Thread& thread, Class& holder, const std::vector<PoolIndex>& indexes) {
  std::vector<Class*> classes;
  for (const PoolIndex index : indexes) {
    try {
      classes.push_back(&resolve_class(thread, holder, index));
    } catch (const Thrown&) {
      if (!linkage_error.is_instance(thread.pending_exception)) throw;
      take_exception(thread);
    }
  }
  return classes;
}

Handle nest_host(Thread& thread, Handle self) {
  return mirror_handle(thread, nest_host_of(thread, class_of_mirror(self)));
}

Handle nest_members(Thread& thread, Handle self) {
  Class& host = nest_host_of(thread, class_of_mirror(self));
  std::vector<Class*> members{&host};
  for (Class* member : loadable_classes(thread, host, host.file->nest_members))
    if (&nest_host_of(thread, *member) == &host) members.push_back(member);
  return new_class_array(thread, members);
}

Handle permitted_subclasses(Thread& thread, Handle self) {
  Class& klass = class_of_mirror(self);
  const auto& permitted = file_of(klass).permitted_subclasses;
  return permitted ? new_class_array(thread, loadable_classes(thread, klass, *permitted)) : Handle();
}

const NativeTable class_natives{"java/lang/Class",
                                {
                                    {"isInstance", leaf_entry<is_instance>},
                                    {"isAssignableFrom", native_entry<is_assignable_from>},
                                    {"getSuperclass", leaf_entry<superclass>},
                                    {"getInterfaces0", native_entry<interfaces>},
                                    {"initClassName", native_entry<init_name>},
                                    {"getPrimitiveClass", native_entry<primitive_named>},
                                    {"isHidden", leaf_entry<is_hidden>},
                                    {"isRecord0", leaf_entry<is_record>},
                                    {"getClassAccessFlagsRaw0", leaf_entry<access_flags>},
                                    {"getClassFileVersion0", native_entry<file_version>},
                                    {"desiredAssertionStatus0", leaf_entry<assertions_enabled>},
                                    {"getGenericSignature0", native_entry<signature>},
                                    {"getRawAnnotations", native_entry<annotations>},
                                    {"getRawTypeAnnotations", native_entry<type_annotations>},
                                    {"getSimpleBinaryName0", native_entry<simple_binary_name>},
                                    {"getDeclaringClass0", native_entry<declaring_class>},
                                    {"getDeclaredClasses0", native_entry<declared_classes>},
                                    {"getEnclosingMethod0", native_entry<enclosing_method>},
                                    {"getNestHost0", native_entry<nest_host>},
                                    {"getNestMembers0", native_entry<nest_members>},
                                    {"getPermittedSubclasses0", native_entry<permitted_subclasses>},
                                }};

bool share_nest(Thread& thread, Handle a, Handle b) {
  return are_nestmates(thread, class_of_mirror(a), class_of_mirror(b));
}

const NativeTable reflection_natives{
    "jdk/internal/reflect/Reflection",
    {{"getClassAccessFlags", leaf_entry<access_flags>}, {"areNestMates", native_entry<share_nest>}}};

}  // namespace
}  // namespace runtime
