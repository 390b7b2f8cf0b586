/// Making objects. All of these are safepoints and may throw OutOfMemoryError. None initialises a class.
#pragma once

#include <cstdint>
#include <span>

#include "classfile/type.h"
#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace vm {

inline constexpr std::int32_t kMaxArrayLength = INT32_MAX - 2;  // as in HotSpot

/// The common case alone: null unless the thread's buffer has room. Not a safepoint. The class needs no setting up.
inline Object* try_allocate(Thread& thread, const Class& klass, std::size_t size) {
  if (size > thread.buffer_end - thread.buffer_top) return nullptr;
  auto* object = reinterpret_cast<Object*>(thread.buffer_top);
  thread.buffer_top += size;
  object->class_word = klass.word();
  return object;
}

/// Null also if the length is negative.
inline Array* try_new_array(Thread& thread, const Class& array_class, std::int32_t length) {
  auto* array = static_cast<Array*>(try_allocate(thread, array_class, array_class.array_size(length)));
  if (array) array->length = length;
  return array;
}

/// Object.clone in the same way: null also if that would throw, or must register a finalizer.
Object* try_clone(Thread& thread, Object* object);

/// An object of any size, with only its header written.
Object* allocate(Thread& thread, const Class& klass, std::size_t size);

/// No constructor runs.
Handle new_instance(Thread& thread, Class& klass);
/// Makes an object finalizable, as Object's constructor does (JLS 12.6.1).
void register_finalizer(Thread& thread, Handle object);
/// These throw NegativeArraySizeException.
Handle new_array(Thread& thread, Class& array_class, std::int32_t length);
Handle new_array(Thread& thread, classfile::Type primitive, std::int32_t length);
Handle new_multi_array(Thread& thread, Class& array_class, std::span<const std::int32_t> lengths);
Handle new_byte_array(Thread& thread, std::span<const std::uint8_t> bytes);
/// An array of `element_class` that holds these objects.
Handle new_array_of(Thread& thread, Class& element_class, std::span<const Handle> elements);

/// Of an instance that need not be Cloneable. The copy is never finalized.
Handle shallow_copy(Thread& thread, Handle instance);
/// Object.clone.
Handle clone(Thread& thread, Handle object);

/// Throws InstantiationError or InstantiationException, as named, for a class that can have no instances.
void check_instantiable(Thread& thread, Class& klass, const char* error);

}  // namespace vm
