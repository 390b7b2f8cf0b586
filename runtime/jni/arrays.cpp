/// Arrays. Objects move, so native code gets a copy of the elements, except in a critical section.
#include <algorithm>

#include "runtime/jni/function.h"
#include "vm/classes/loading.h"
#include "vm/objects/allocation.h"
#include "vm/vm.h"

namespace runtime::jni {
namespace {

jsize length_of(Thread& /*thread*/, Handle array) { return array.array()->length; }

Handle new_object_array(Thread& thread, jsize length, Class& element_class, Handle initial) {
  const Handle array = new_array(thread, array_class_of(thread, element_class), length);
  for (jsize i = 0; initial && i < length; ++i) set_element(thread, array, i, initial);
  return array;
}

void check_index(Thread& thread, Handle array, jsize index) {
  if (index < 0 || index >= array.array()->length)
    throw_object(thread, new_out_of_bounds(thread, index, array.array()->length));
}

Handle get_object(Thread& thread, Handle array, jsize index) {
  check_index(thread, array, index);
  return {thread, element(thread, array, index)};
}

[[noreturn]] void throw_type_mismatch(Thread& thread, const Class& value, const Class& array, jsize index) {
  std::string inner_dimensions;
  for (const Class* part = array.component; part->component; part = part->component) inner_dimensions += "[]";
  throw_formatted(thread, "java/lang/ArrayStoreException", "type mismatch: can not store {} to {}[{}]{}",
                  value.java_name(), array.element().java_name(), index, inner_dimensions);
}

void set_object(Thread& thread, Handle array, jsize index, Handle value) {
  check_index(thread, array, index);
  if (value && !value->klass().is_subtype_of(*array->klass().component))
    throw_type_mismatch(thread, value->klass(), array->klass(), index);
  set_element(thread, array, index, value);
}

template <Type kType>
Handle new_primitive_array(Thread& thread, jsize length) {
  return new_array(thread, kType, length);
}

template <class T>
std::span<T> region(Thread& thread, Handle array, jsize start, jsize length) {
  constexpr const char* kError = "java/lang/ArrayIndexOutOfBoundsException";
  if (length < 0) throw_formatted(thread, kError, "Length {} is negative", length);
  if (start < 0 || start > array.array()->length - length)
    throw_formatted(thread, kError, "Array region {}..{} out of bounds for length {}", start, jlong{start} + length,
                    array.array()->length);
  return array.array()->elements<T>().subspan(start, length);
}

template <class T>
void get_region(Thread& thread, Handle array, jsize start, jsize length, T* buffer) {
  std::copy_n(region<T>(thread, array, start, length).data(), length, buffer);
}

template <class T>
void set_region(Thread& thread, Handle array, jsize start, jsize length, const T* buffer) {
  std::copy_n(buffer, length, region<T>(thread, array, start, length).data());
}

template <class T>
T* copy_elements(Thread& thread, Handle array, jboolean* is_copy) {
  if (is_copy) *is_copy = JNI_TRUE;
  T* copy = new (std::nothrow) T[array.array()->length];
  if (!copy) throw_new(thread, "java/lang/OutOfMemoryError", "no native memory for a copy of an array");
  get_region(thread, array, 0, array.array()->length, copy);
  return copy;
}

template <class T>
void release_elements(Thread& thread, Handle array, T* copy, jint mode) {
  if (mode != JNI_ABORT) set_region(thread, array, 0, array.array()->length, copy);
  if (mode != JNI_COMMIT) delete[] copy;
}

void* enter_critical(Thread& thread, Handle array, jboolean* is_copy) {
  if (is_copy) *is_copy = JNI_FALSE;
  heap().enter_critical(thread);
  return &array->at<char>(array->klass().fixed_size);
}

void leave_critical(Thread& thread, Handle /*array*/, void* /*elements*/, jint /*mode*/) {
  heap().leave_critical(thread);
}

}  // namespace

void add_array_functions(FunctionTable& table) {
  table.GetArrayLength = function<length_of>;
  table.NewObjectArray = function<new_object_array>;
  table.GetObjectArrayElement = function<get_object>;
  table.SetObjectArrayElement = function<set_object>;
  table.GetPrimitiveArrayCritical = function<enter_critical>;
  table.ReleasePrimitiveArrayCritical = function<leave_critical>;
#define ADD(Name, T, type)                                      \
  table.New##Name##Array = function<new_primitive_array<type>>; \
  table.Get##Name##ArrayRegion = function<get_region<T>>;       \
  table.Set##Name##ArrayRegion = function<set_region<T>>;       \
  table.Get##Name##ArrayElements = function<copy_elements<T>>;  \
  table.Release##Name##ArrayElements = function<release_elements<T>>;
  FOR_EACH_JNI_PRIMITIVE(ADD)
#undef ADD
}

}  // namespace runtime::jni
