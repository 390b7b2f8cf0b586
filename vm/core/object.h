/// Objects in the heap. An Object* is valid until the thread's next safepoint; to keep one longer, use a Handle.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "gc/barriers/barriers.h"
#include "gc/object/shape.h"
#include "vm/core/thread.h"

namespace vm {

struct Class;

struct Object {
  std::uint32_t class_word;              ///< the Class's address, which is also its gc::Shape's
  std::atomic<std::uint32_t> lock_word;  ///< see lock_word.h

  Class& klass() const { return *reinterpret_cast<Class*>(std::uintptr_t{class_word}); }

  /// A primitive field, or a gc::Slot.
  template <class T>
  T& at(std::size_t offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset);
  }
};
static_assert(sizeof(Object) == gc::kHeaderSize);

/// Elements follow the length at once, unless they need 8-byte alignment.
constexpr std::uint32_t array_base(std::size_t element_size) { return element_size == 8 ? 16 : 12; }

struct Array : Object {
  std::int32_t length;

  /// T is the elements' C++ type, or gc::Slot.
  template <class T>
  std::span<T> elements() {
    return {&at<T>(array_base(sizeof(T))), static_cast<std::size_t>(length)};
  }
};

inline gc::Address address_of(const Object* object) { return gc::Address{reinterpret_cast<std::uintptr_t>(object)}; }
inline Object* object_at(gc::Address address) { return reinterpret_cast<Object*>(address); }

/// The barriers, for fields, elements and roots alike. Neither is a safepoint.
inline Object* load(Thread& thread, gc::Slot& slot) { return object_at(gc::load(thread, slot)); }
inline void store(Thread& thread, gc::Slot& slot, Object* value) { gc::store(thread, slot, address_of(value)); }

}  // namespace vm
