#include "vm/objects/allocation.h"

#include <algorithm>

#include "vm/classes/loading.h"
#include "vm/execution/calls.h"
#include "vm/execution/exceptions.h"
#include "vm/execution/out_of_memory.h"
#include "vm/objects/array_copy.h"
#include "vm/objects/library.h"
#include "vm/objects/sampling.h"
#include "vm/vm.h"

namespace vm {
namespace {

LibraryClass cloneable_class{"java/lang/Cloneable"};
LibraryMethod add_finalizer{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"};

void check_length(Thread& thread, std::int32_t length) {
  if (length < 0) throw_formatted(thread, "java/lang/NegativeArraySizeException", "{}", length);
}

/// A slot of an object that was allocated since the last safepoint holds nothing that the collector must hear of.
void initialize_slot(Thread& thread, gc::Slot& slot, Object* value) {
  if (thread.barriers.in_new_objects) return store(thread, slot, value);
  slot.bits.store(gc::first_bits(thread, address_of(value)), std::memory_order_relaxed);
}

/// The bytes of all the arrays, or some number above the limit.
std::size_t multi_array_size(const Class& array_class, std::span<const std::int32_t> lengths, std::size_t limit) {
  const std::size_t own = array_class.array_size(lengths.front());
  if (own > limit || lengths.size() == 1) return own;
  return own +
         lengths.front() * std::min(multi_array_size(*array_class.component, lengths.subspan(1), limit), limit + 1);
}

Array* carve_multi_array(Thread& thread, const Class& array_class, std::span<const std::int32_t> lengths) {
  Array* array = try_new_array(thread, array_class, lengths.front());
  if (lengths.size() == 1) return array;
  const Class& component = *array_class.component;
  for (gc::Slot& slot : array->elements<gc::Slot>()) {
    initialize_slot(thread, slot,
                    lengths.size() == 2 ? try_new_array(thread, component, lengths[1])
                                        : carve_multi_array(thread, component, lengths.subspan(1)));
  }
  return array;
}

/// Null unless the thread's buffer has room for all of it.
Array* try_new_multi_array(Thread& thread, const Class& array_class, std::span<const std::int32_t> lengths) {
  const std::size_t room = thread.buffer_end - thread.buffer_top;
  return multi_array_size(array_class, lengths, room) <= room ? carve_multi_array(thread, array_class, lengths)
                                                              : nullptr;
}

}  // namespace

Object* try_clone(Thread& thread, Object* object) {
  const Class& klass = object->klass();
  const bool is_plain = klass.kind == gc::ShapeKind::plain && !klass.has_finalizer;
  if (!klass.is_array() && !(is_plain && cloneable_class.is_instance(object))) return nullptr;
  Object* copy = try_allocate(thread, klass, gc::size_of(address_of(object), klass));
  if (copy) gc::copy_contents(thread, address_of(object), address_of(copy));
  return copy;
}

Object* allocate(Thread& thread, const Class& klass, std::size_t size) {
  Object* object =
      sample_listener ? allocate_and_sample(thread, klass, size) : object_at(heap().allocate(thread, size));
  if (!object) throw_out_of_memory(thread);
  object->class_word = klass.word();
  return object;
}

Handle new_instance(Thread& thread, Class& klass) {
  Object* object = allocate(thread, klass, klass.fixed_size);
  if (klass.has_tagged_slots()) gc::Heap::tag_weak_slots(thread, address_of(object));
  return {thread, object};
}

void register_finalizer(Thread& thread, Handle object) { call(thread, add_finalizer, object); }

Handle new_array(Thread& thread, Class& array_class, std::int32_t length) {
  check_length(thread, length);
  if (length > kMaxArrayLength) {
    constexpr std::string_view kTooLong = "Requested array size exceeds VM limit";
    report_out_of_memory(thread, kTooLong);
    throw_new(thread, "java/lang/OutOfMemoryError", kTooLong);
  }
  auto* array = static_cast<Array*>(allocate(thread, array_class, array_class.array_size(length)));
  array->length = length;
  return {thread, array};
}

Handle new_array(Thread& thread, classfile::Type primitive, std::int32_t length) {
  return new_array(thread, primitive_array_class(primitive), length);
}

Handle new_multi_array(Thread& thread, Class& array_class, std::span<const std::int32_t> lengths) {
  for (const std::int32_t length : lengths) check_length(thread, length);
  if (Array* small = try_new_multi_array(thread, array_class, lengths)) return {thread, small};
  const Handle array = new_array(thread, array_class, lengths.front());
  for (std::int32_t index = 0; lengths.size() > 1 && index < lengths.front(); ++index) {
    const HandleScope scope(thread);
    thread.poll();
    set_element(thread, array, index, new_multi_array(thread, *array_class.component, lengths.subspan(1)));
  }
  return array;
}

Handle new_byte_array(Thread& thread, std::span<const std::uint8_t> bytes) {
  const Handle array = new_array(thread, classfile::Type::byte, static_cast<std::int32_t>(bytes.size()));
  std::ranges::copy(bytes, array.array()->elements<std::uint8_t>().begin());
  return array;
}

Handle new_array_of(Thread& thread, Class& element_class, std::span<const Handle> elements) {
  const Handle array =
      new_array(thread, array_class_of(thread, element_class), static_cast<std::int32_t>(elements.size()));
  for (std::size_t index = 0; index < elements.size(); ++index) set_element(thread, array, index, elements[index]);
  return array;
}

Handle shallow_copy(Thread& thread, Handle instance) {
  Class& klass = instance->klass();
  const Handle copy(thread, allocate(thread, klass, klass.fixed_size));
  gc::copy_contents(thread, address_of(*instance), address_of(*copy));
  return copy;
}

Handle clone(Thread& thread, Handle object) {
  Class& klass = object->klass();
  if (klass.is_array()) {
    const std::int32_t length = object.array()->length;
    const Handle copy = new_array(thread, klass, length);
    array_copy(thread, object, 0, copy, 0, length);
    return copy;
  }
  if (!cloneable_class.is_instance(object) || klass.is_reference())
    throw_new(thread, "java/lang/CloneNotSupportedException", klass.java_name());
  const Handle copy = shallow_copy(thread, object);
  // Only now: registering is a safepoint, after which the copy may be old.
  if (klass.has_finalizer) register_finalizer(thread, copy);
  return copy;
}

void check_instantiable(Thread& thread, Class& klass, const char* error) {
  if (klass.kind == gc::ShapeKind::self_describing) {
    const bool is_error = std::string_view(error).ends_with("Error");
    throw_new(thread, is_error ? kIllegalAccess : "java/lang/IllegalAccessException", klass.java_name());
  }
  if (klass.is(classfile::kAbstract) || klass.is_interface() || klass.is_array() || klass.is_primitive())
    throw_new(thread, error, klass.java_name());
}

}  // namespace vm
