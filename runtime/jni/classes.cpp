/// Classes, and the IDs of their members. An ID is the address of the Method or Field.
#include "runtime/jni/function.h"
#include "runtime/jni/native_methods.h"
#include "runtime/natives/reflection.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"
#include "vm/classes/resolution.h"
#include "vm/execution/calls.h"
#include "vm/execution/frame.h"

namespace runtime::jni {
namespace {

LibraryMethod system_class_loader{"java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"};
LibraryMethod class_loading_library{"jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;"};
LibraryField<Object*> class_module{"java/lang/Class", "module"};

/// That of the native method, or during JNI_OnLoad of the class that loads the library.
Loader& callers_loader(Thread& thread) {
  const Method* native = thread.top_frame ? thread.top_frame->method : nullptr;
  if (!native) return Loader::of(thread, call<Handle>(thread, system_class_loader));
  if (native->holder->name != "jdk/internal/loader/NativeLibraries") return *native->holder->loader;
  return *class_of_mirror(call<Handle>(thread, class_loading_library)).loader;
}

Handle find_named(Thread& thread, const char* text) {
  if (!text) throw_new(thread, "java/lang/NoClassDefFoundError", "No class name given");
  std::string_view name = text;
  // Not in the specification, but HotSpot takes a descriptor too, and some libraries pass one.
  if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
  Class& klass = load_class(thread, callers_loader(thread), name);
  initialize(thread, klass);
  return mirror_handle(thread, klass);
}

Handle define(Thread& thread, const char* name, Handle loader, const jbyte* bytes, jsize length) {
  return mirror_handle(
      thread, define_class(thread, Loader::of(thread, loader), {bytes, bytes + length}, {.name = name ? name : ""}));
}

Handle superclass(Thread& thread, Class& klass) {
  return klass.super && !klass.is_interface() ? mirror_handle(thread, *klass.super) : Handle();
}

Handle class_of(Thread& thread, Handle object) { return mirror_handle(thread, object->klass()); }
Handle module_of(Thread& thread, Class& klass) { return class_module.handle(thread, mirror_of(thread, klass)); }
bool is_assignable(Thread& /*thread*/, Class& from, Class& to) { return from.is_subtype_of(to); }
bool is_instance(Thread& /*thread*/, Handle object, Class& klass) {
  return !object || object->klass().is_subtype_of(klass);
}

template <bool kStatic>
Method* method_id(Thread& thread, Class& klass, const char* name, const char* descriptor) {
  initialize(thread, klass);
  // Constructors and initialisers are not inherited.
  Method* method = name[0] == '<' ? klass.declared_method(name, descriptor) : look_up_method(klass, name, descriptor);
  if (!method || method->is_static() != kStatic)
    throw_formatted(thread, "java/lang/NoSuchMethodError", "{}{}.{}{}", kStatic ? "static " : "", klass.descriptor(),
                    name, descriptor);
  return method;
}

template <bool kStatic>
Field* field_id(Thread& thread, Class& klass, const char* name, const char* descriptor) {
  initialize(thread, klass);
  // A field of the other kind hides nothing here.
  for (Class* from = &klass; from; from = from->super)
    if (Field* field = look_up_field(*from, name, descriptor); field && field->is_static() == kStatic) return field;
  throw_formatted(thread, "java/lang/NoSuchFieldError", "{}.{} {}", klass.java_name(), name, descriptor);
}

template <auto Reflected>
Member* id_of_reflected(Thread& thread, Handle object) {
  Member& member = Reflected(thread, object);
  initialize(thread, *member.holder);
  return &member;
}

template <class MemberType>
Handle to_reflected(Thread& thread, Class& /*holder*/, MemberType& member, bool /*is_static*/) {
  return reflect(thread, member);
}

Status register_natives(Thread& thread, Class& klass, const JNINativeMethod* natives, jint count) {
  for (const JNINativeMethod& native : std::span(natives, count)) {
    Method* method = look_up_method(klass, native.name, native.signature);
    if (!method || !method->is(classfile::kNative))
      throw_formatted(thread, "java/lang/NoSuchMethodError", "Method '{}.{}{}' {}", klass.java_name(), native.name,
                      native.signature, method ? "is not declared as native" : "name or signature does not match");
    set_native_function(*method, native.fnPtr);
  }
  return kOk;
}

Status unregister_natives(Thread& /*thread*/, Class& klass) {
  for (Method& method : klass.methods)
    if (method.is(classfile::kNative)) set_native_function(method, nullptr);
  return kOk;
}

}  // namespace

void add_class_functions(FunctionTable& table) {
  table.FindClass = function<find_named>;
  table.DefineClass = function<define>;
  table.GetSuperclass = function<superclass>;
  table.GetObjectClass = function<class_of>;
  table.GetModule = function<module_of>;
  table.IsAssignableFrom = function<is_assignable>;
  table.IsInstanceOf = function<is_instance>;
  table.GetMethodID = function<method_id<false>>;
  table.GetStaticMethodID = function<method_id<true>>;
  table.GetFieldID = function<field_id<false>>;
  table.GetStaticFieldID = function<field_id<true>>;
  table.FromReflectedMethod = function<id_of_reflected<reflected_method>>;
  table.FromReflectedField = function<id_of_reflected<reflected_field>>;
  table.ToReflectedMethod = function<to_reflected<Method>>;
  table.ToReflectedField = function<to_reflected<Field>>;
  table.RegisterNatives = function<register_natives>;
  table.UnregisterNatives = function<unregister_natives>;
}

}  // namespace runtime::jni
