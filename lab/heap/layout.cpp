#include "lab/heap/layout.h"

#include <algorithm>

namespace lab::heap {

Layout::Layout(const Dump& dump) : dump_(dump), reference_size_(dump.size_of(ValueType::reference)) {
  constexpr std::uint64_t kLengthSize = 4, kLargestHeader = 16;
  array_base_ = 2 * reference_size_ + kLengthSize;
  for (const Dump::Class& klass : dump.classes()) {
    const std::string name = dump.name_of_class(klass.id);
    if (name != "jdk.internal.misc.Unsafe" && name != "sun.misc.Unsafe") continue;
    reference_size_ = constant(klass, "ARRAY_OBJECT_INDEX_SCALE").value_or(reference_size_);
    array_base_ = constant(klass, "ARRAY_BYTE_BASE_OFFSET").value_or(array_base_);
  }
  if (reference_size_ < 4 || reference_size_ > 8 || array_base_ < 12 || array_base_ > 24)
    dump.damaged("the constants of Unsafe are those of no VM");
  header_size_ = std::min(array_base_ - kLengthSize, kLargestHeader);
}

/// Zero is the value in a class that has not been initialised.
std::optional<std::uint64_t> Layout::constant(const Dump::Class& klass, std::string_view name) const {
  for (const Dump::Field& field : klass.statics)
    if (field.value != 0 && field.value <= INT32_MAX && dump_.text(field.name) == name) return field.value;
  return std::nullopt;
}

std::uint64_t Layout::value_size(ValueType type) const {
  return type == ValueType::reference ? reference_size_ : dump_.size_of(type);
}

std::uint64_t Layout::array_size(ValueType element, std::uint32_t length) const {
  return array_base_ + length * value_size(element);
}

std::uint64_t Layout::instance_size(const Dump::Class& klass, std::uint64_t field_bytes) const {
  return constant(klass, "<instanceSize>").value_or(header_size_ + field_bytes);
}

std::uint64_t Layout::class_size(const Dump::Class& klass, std::uint64_t own_bytes) const {
  std::uint64_t size = own_bytes;
  for (const Dump::Field& field : klass.statics)
    if (!dump_.text(field.name).starts_with('<')) size += value_size(field.type);
  return constant(klass, "<classSize>").value_or(size);
}

}  // namespace lab::heap
