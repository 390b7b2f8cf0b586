#include "vm/objects/array_copy.h"

#include <algorithm>
#include <cstring>

#include "vm/classes/class.h"
#include "vm/execution/exceptions.h"

namespace vm {
namespace {

constexpr std::string_view kStoreError = "java/lang/ArrayStoreException";
constexpr std::string_view kIndexError = "java/lang/ArrayIndexOutOfBoundsException";

bool holds_references(const Class& array_class) { return array_class.kind == gc::ShapeKind::reference_array; }

bool covers(Object* array, std::int32_t index, std::int32_t count) {
  return index >= 0 && count <= static_cast<Array*>(array)->length - index;
}

void copy_unchecked(Thread& thread, Object* from, std::int32_t from_index, Object* to, std::int32_t to_index,
                    std::int32_t count) {
  const Class& klass = from->klass();
  const auto offset = [&](std::size_t index) { return klass.fixed_size + (index << klass.element_shift); };
  if (holds_references(klass)) {
    gc::copy_slots(thread, &from->at<gc::Slot>(offset(from_index)), &to->at<gc::Slot>(offset(to_index)), count);
  } else {
    std::memmove(&to->at<char>(offset(to_index)), &from->at<char>(offset(from_index)),
                 static_cast<std::size_t>(count) << klass.element_shift);
  }
}

std::string_view element_word(const Class& array_class) {
  return holds_references(array_class) ? "object array" : classfile::keyword(array_class.component->primitive);
}

void check_types(Thread& thread, const Class& from, const Class& to) {
  if (!from.is_array())
    throw_formatted(thread, kStoreError, "arraycopy: source type {} is not an array", from.java_name());
  if (!to.is_array())
    throw_formatted(thread, kStoreError, "arraycopy: destination type {} is not an array", to.java_name());
  if (from.component->primitive != to.component->primitive)
    throw_formatted(thread, kStoreError, "arraycopy: type mismatch: can not copy {}[] into {}[]", element_word(from),
                    element_word(to));
}

void check_ranges(Thread& thread, Array* from, std::int32_t from_index, Array* to, std::int32_t to_index,
                  std::int32_t count) {
  const auto fail = [&](std::string_view what, std::int64_t index, const Array* array) {
    throw_formatted(thread, kIndexError, "arraycopy: {} index {} out of bounds for {}[{}]", what, index,
                    element_word(array->klass()), array->length);
  };
  if (from_index < 0) fail("source", from_index, from);
  if (to_index < 0) fail("destination", to_index, to);
  if (count < 0) throw_formatted(thread, kIndexError, "arraycopy: length {} is negative", count);
  if (!covers(from, from_index, count)) fail("last source", std::int64_t{from_index} + count, from);
  if (!covers(to, to_index, count)) fail("last destination", std::int64_t{to_index} + count, to);
}

void copy_with_store_checks(Thread& thread, Handle from, std::int32_t from_index, Handle to, std::int32_t to_index,
                            std::int32_t count) {
  const Class& source = *from->klass().component;
  const Class& wanted = *to->klass().component;
  for (std::int32_t done = 0; done < count; ++done) {
    thread.poll();
    Object* value = element(thread, from, from_index + done);
    if (value && !value->klass().is_subtype_of(wanted)) {
      if (!wanted.is_subtype_of(source))
        throw_formatted(thread, kStoreError, "arraycopy: type mismatch: can not copy {}[] into {}[]",
                        source.java_name(), wanted.java_name());
      throw_formatted(thread, kStoreError,
                      "arraycopy: element type mismatch: can not cast one of the elements of {}[] to the type of the "
                      "destination array, {}",
                      source.java_name(), wanted.java_name());
    }
    set_element(thread, to, to_index + done, value);
  }
}

}  // namespace

bool try_array_copy(Thread& thread, Object* from, std::int32_t from_index, Object* to, std::int32_t to_index,
                    std::int32_t count) {
  if (!from || !to || count < 0 || count > kShortCopy || !from->klass().is_array() || !to->klass().is_array() ||
      !covers(from, from_index, count) || !covers(to, to_index, count))
    return false;
  const Class& wanted = *to->klass().component;
  const bool are_references = holds_references(from->klass()) && holds_references(to->klass());
  if (from->class_word == to->class_word || (are_references && from->klass().component->is_subtype_of(wanted))) {
    copy_unchecked(thread, from, from_index, to, to_index, count);
    return true;
  }
  if (!are_references) return false;
  for (std::int32_t done = 0; done < count; ++done) {
    Object* value = element(thread, from, from_index + done);
    if (value && !value->klass().is_subtype_of(wanted)) return false;
    set_element(thread, to, to_index + done, value);
  }
  return true;
}

void array_copy(Thread& thread, Handle from, std::int32_t from_index, Handle to, std::int32_t to_index,
                std::int32_t count) {
  if (try_array_copy(thread, *from, from_index, *to, to_index, count)) return;
  if (!from || !to) throw_null_pointer(thread);
  check_types(thread, from->klass(), to->klass());
  check_ranges(thread, from.array(), from_index, to.array(), to_index, count);
  if (!from->klass().is_subtype_of(to->klass()))
    return copy_with_store_checks(thread, from, from_index, to, to_index, count);

  const bool backwards = *from == *to && from_index < to_index;
  for (std::int32_t left = count; left > 0;) {
    const std::int32_t size = std::min(left, kShortCopy);
    const std::int32_t start = backwards ? left - size : count - left;
    copy_unchecked(thread, *from, from_index + start, *to, to_index + start, size);
    left -= size;
    thread.poll();
  }
}

}  // namespace vm
