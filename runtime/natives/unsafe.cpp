/// Unsafe: single values at an offset into an object, or at an address if the object is null; and the layout of
/// objects.
///
/// Each function takes the Unsafe instance first, and ignores it.
#include <cstring>

#include "runtime/natives/reflection.h"
#include "runtime/natives/table.h"
#include "vm/classes/initialization.h"
#include "vm/execution/raw_memory.h"

namespace runtime {
namespace {

using Unsafe = Word;

template <class T>
T* address(Object* base, std::int64_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(base) + offset);
}

// Plain accesses need not be aligned. A boolean is read as a byte, since memory may hold any value there.
template <class T>
T get(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, std::int64_t offset) {
  std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> value;
  std::memcpy(&value, address<char>(base, offset), sizeof value);
  return value;
}

template <class T>
void put(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, std::int64_t offset, T value) {
  std::memcpy(address<char>(base, offset), &value, sizeof value);
}

// Java's volatile accesses are sequentially consistent.
template <class T>
T get_volatile(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, std::int64_t offset) {
  return address<std::atomic<T>>(base, offset)->load(std::memory_order_seq_cst);
}

template <class T>
void put_volatile(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, std::int64_t offset, T value) {
  address<std::atomic<T>>(base, offset)->store(value, std::memory_order_seq_cst);
}

template <class T>
T compare_and_exchange(Thread& thread, Unsafe /*unsafe*/, Object* base, std::int64_t offset, T expected, T desired) {
  if constexpr (std::is_same_v<T, Object*>) {
    gc::Slot& slot = *address<gc::Slot>(base, offset);
    return object_at(gc::compare_and_exchange(thread, slot, address_of(expected), address_of(desired)));
  } else {
    address<std::atomic<T>>(base, offset)->compare_exchange_strong(expected, desired, std::memory_order_seq_cst);
    return expected;
  }
}

template <class T>
bool compare_and_set(Thread& thread, Unsafe unsafe, Object* base, std::int64_t offset, T expected, T desired) {
  return compare_and_exchange(thread, unsafe, base, offset, expected, desired) == expected;
}

void full_fence(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

Object* get_reference(Thread& thread, Unsafe /*unsafe*/, Object* base, std::int64_t offset) {
  return load(thread, *address<gc::Slot>(base, offset));
}

void put_reference(Thread& thread, Unsafe /*unsafe*/, Object* base, std::int64_t offset, Object* value) {
  store(thread, *address<gc::Slot>(base, offset), value);
}

void put_reference_volatile(Thread& thread, Unsafe unsafe, Object* base, std::int64_t offset, Object* value) {
  put_reference(thread, unsafe, base, offset, value);
  full_fence(thread);
}

/// A leaf_entry, unless the object is null: then the memory may be a mapped file.
template <auto Function>
Word primitive_entry(Thread* thread, Word a0, Word base, Word a2, Word a3, Method* method) {
  if (base != 0) return leaf_entry<Function>(thread, a0, base, a2, a3, method);
  return VmCall(*thread, __builtin_frame_address(0), method).run([&] {
    Word result = 0;
    access_raw_memory(*thread, [&] { result = leaf_entry<Function>(thread, a0, base, a2, a3, method); });
    return result;
  });
}

const NativeTable access_natives{"jdk/internal/misc/Unsafe",
                                 {
                                     {"getBoolean", primitive_entry<get<bool>>},
                                     {"putBoolean", primitive_entry<put<bool>>},
                                     {"getBooleanVolatile", primitive_entry<get_volatile<bool>>},
                                     {"putBooleanVolatile", primitive_entry<put_volatile<bool>>},
                                     {"getByte", primitive_entry<get<std::int8_t>>},
                                     {"putByte", primitive_entry<put<std::int8_t>>},
                                     {"getByteVolatile", primitive_entry<get_volatile<std::int8_t>>},
                                     {"putByteVolatile", primitive_entry<put_volatile<std::int8_t>>},
                                     {"getChar", primitive_entry<get<char16_t>>},
                                     {"putChar", primitive_entry<put<char16_t>>},
                                     {"getCharVolatile", primitive_entry<get_volatile<char16_t>>},
                                     {"putCharVolatile", primitive_entry<put_volatile<char16_t>>},
                                     {"getShort", primitive_entry<get<std::int16_t>>},
                                     {"putShort", primitive_entry<put<std::int16_t>>},
                                     {"getShortVolatile", primitive_entry<get_volatile<std::int16_t>>},
                                     {"putShortVolatile", primitive_entry<put_volatile<std::int16_t>>},
                                     {"getInt", primitive_entry<get<std::int32_t>>},
                                     {"putInt", primitive_entry<put<std::int32_t>>},
                                     {"getIntVolatile", primitive_entry<get_volatile<std::int32_t>>},
                                     {"putIntVolatile", primitive_entry<put_volatile<std::int32_t>>},
                                     {"getLong", primitive_entry<get<std::int64_t>>},
                                     {"putLong", primitive_entry<put<std::int64_t>>},
                                     {"getLongVolatile", primitive_entry<get_volatile<std::int64_t>>},
                                     {"putLongVolatile", primitive_entry<put_volatile<std::int64_t>>},
                                     {"getFloat", primitive_entry<get<float>>},
                                     {"putFloat", primitive_entry<put<float>>},
                                     {"getFloatVolatile", primitive_entry<get_volatile<float>>},
                                     {"putFloatVolatile", primitive_entry<put_volatile<float>>},
                                     {"getDouble", primitive_entry<get<double>>},
                                     {"putDouble", primitive_entry<put<double>>},
                                     {"getDoubleVolatile", primitive_entry<get_volatile<double>>},
                                     {"putDoubleVolatile", primitive_entry<put_volatile<double>>},
                                     {"getReference", leaf_entry<get_reference>},
                                     {"putReference", leaf_entry<put_reference>},
                                     {"getReferenceVolatile", leaf_entry<get_reference>},
                                     {"putReferenceVolatile", leaf_entry<put_reference_volatile>},
                                     {"compareAndSetInt", primitive_entry<compare_and_set<std::int32_t>>},
                                     {"compareAndSetLong", primitive_entry<compare_and_set<std::int64_t>>},
                                     {"compareAndSetReference", leaf_entry<compare_and_set<Object*>>},
                                     {"compareAndExchangeInt", primitive_entry<compare_and_exchange<std::int32_t>>},
                                     {"compareAndExchangeLong", primitive_entry<compare_and_exchange<std::int64_t>>},
                                     {"compareAndExchangeReference", leaf_entry<compare_and_exchange<Object*>>},
                                     {"fullFence", leaf_entry<full_fence>},
                                 }};

template <bool kStatic>
Field& checked_field(Thread& thread, Handle reflected) {
  Field& field = reflected_field(thread, reflected);
  if (field.is_static() != kStatic) throw_new(thread, "java/lang/IllegalArgumentException");
  return field;
}

template <bool kStatic>
std::int64_t field_offset(Thread& thread, Unsafe /*unsafe*/, Handle reflected) {
  return checked_field<kStatic>(thread, reflected).offset;
}

Handle static_field_base(Thread& thread, Unsafe /*unsafe*/, Handle reflected) {
  return mirror_handle(thread, *checked_field<true>(thread, reflected).holder);
}

std::int64_t named_field_offset(Thread& thread, Unsafe /*unsafe*/, Handle mirror, Handle name) {
  const std::string wanted = to_utf8(thread, name);
  const Field* field = class_of_mirror(mirror).declared_field(wanted);
  if (!field) throw_new(thread, "java/lang/InternalError", wanted);
  return field->offset;
}

const Class& array_class(Thread& thread, Handle mirror) {
  const Class& klass = class_of_mirror(mirror);
  if (!klass.is_array()) throw_new(thread, "java/lang/IllegalArgumentException", "not an array class");
  return klass;
}

std::int32_t array_base_offset(Thread& thread, Unsafe /*unsafe*/, Handle mirror) {
  return static_cast<std::int32_t>(array_class(thread, mirror).fixed_size);
}

std::int32_t array_index_scale(Thread& thread, Unsafe /*unsafe*/, Handle mirror) {
  return 1 << array_class(thread, mirror).element_shift;
}

bool needs_initialization(Thread& /*thread*/, Unsafe /*unsafe*/, Object* mirror) {
  return !class_of_mirror(mirror).is_initialized();
}

void ensure_initialized(Thread& thread, Unsafe /*unsafe*/, Handle mirror) {
  initialize(thread, class_of_mirror(mirror));
}

Handle allocate_instance(Thread& thread, Unsafe /*unsafe*/, Handle mirror) {
  Class& klass = class_argument(thread, mirror);
  check_instantiable(thread, klass, "java/lang/InstantiationException");
  initialize(thread, klass);
  return new_instance(thread, klass);
}

void throw_exception(Thread& thread, Unsafe /*unsafe*/, Handle exception) {
  throw_object(thread, non_null(thread, exception));
}

const NativeTable unsafe_object_natives{"jdk/internal/misc/Unsafe",
                                        {
                                            {"objectFieldOffset0", native_entry<field_offset<false>>},
                                            {"objectFieldOffset1", native_entry<named_field_offset>},
                                            {"staticFieldOffset0", native_entry<field_offset<true>>},
                                            {"staticFieldBase0", native_entry<static_field_base>},
                                            {"arrayBaseOffset0", native_entry<array_base_offset>},
                                            {"arrayIndexScale0", native_entry<array_index_scale>},
                                            {"shouldBeInitialized0", leaf_entry<needs_initialization>},
                                            {"ensureClassInitialized0", native_entry<ensure_initialized>},
                                            {"allocateInstance", native_entry<allocate_instance>},
                                            {"throwException", native_entry<throw_exception>},
                                        }};

}  // namespace
}  // namespace runtime
