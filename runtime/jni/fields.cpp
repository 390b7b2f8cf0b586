/// Reading and writing fields. T is a JNI primitive type, or Handle.
#include "runtime/jni/function.h"
#include "vm/objects/values.h"

namespace runtime::jni {
namespace {

template <class T>
T get(Thread& thread, Handle object, Field& field) {
  const Word value = read_value(thread, *object, field.offset, field.type);
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(thread, from_word<Object*>(value));
  } else {
    return from_word<T>(value);
  }
}

template <class T>
void set(Thread& thread, Handle object, Field& field, T value) {
  if constexpr (std::is_same_v<T, Handle>) {
    store(thread, object->at<gc::Slot>(field.offset), *value);
  } else {
    write_value(thread, *object, field.offset, field.type, to_word(value));
  }
  if (field.is(classfile::kVolatile)) std::atomic_thread_fence(std::memory_order_seq_cst);
}

template <class T>
T get_static(Thread& thread, Class& /*named*/, Field& field) {
  return get<T>(thread, mirror_handle(thread, *field.holder), field);
}

template <class T>
void set_static(Thread& thread, Class& /*named*/, Field& field, T value) {
  set(thread, mirror_handle(thread, *field.holder), field, value);
}

}  // namespace

void add_field_functions(FunctionTable& table) {
#define ADD(Name, T, type)                                \
  table.Get##Name##Field = function<get<T>>;              \
  table.Set##Name##Field = function<set<T>>;              \
  table.GetStatic##Name##Field = function<get_static<T>>; \
  table.SetStatic##Name##Field = function<set_static<T>>;
  FOR_EACH_JNI_PRIMITIVE(ADD)
  ADD(Object, Handle, Type::reference)
#undef ADD
}

}  // namespace runtime::jni
