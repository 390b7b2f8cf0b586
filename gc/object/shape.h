/// What the collector knows about objects.
///
///   bytes 0-3   the address of the object's Shape, which therefore lies below 2 GiB
///   bytes 4-7   the VM's own (lock and hash)
///   bytes 8-11  arrays only: the length
///
/// A Shape is immutable once an object has it.
#pragma once

#include <cstdint>
#include <span>

#include "gc/object/address.h"
#include "gc/object/span.h"

namespace gc {

inline constexpr std::uint32_t kObjectAlignment = 8;
inline constexpr std::uint32_t kHeaderSize = 8;
inline constexpr std::uint32_t kArrayLengthOffset = 8;

enum class ShapeKind : std::uint8_t {
  plain,
  primitive_array,
  reference_array,
  /// Objects of one class that differ in layout, as mirrors do. Each holds a `const Shape*` to its real, plain shape.
  self_describing,
  // Instances of java.lang.ref.Reference. The referent is in neither list of slots.
  soft_reference,
  weak_reference,
  final_reference,
  phantom_reference,
};

struct Shape {
  /// The aligned size of an instance, or the offset of an array's first element.
  std::uint32_t fixed_size = 0;
  ShapeKind kind = ShapeKind::plain;
  /// Arrays only: log2 of an element's size.
  std::uint8_t element_shift = 0;
  /// The offset of the referent, or of a self-describing object's shape pointer.
  std::uint16_t special_offset = 0;
  std::span<const std::uint32_t> strong_slots;
  /// The offsets of `@weak` fields.
  std::span<const std::uint32_t> weak_slots;
  /// A weak root whose object each instance keeps alive, or null. The VM frees the shape once that root is cleared.
  Slot* keeper = nullptr;

  bool is_array() const { return kind == ShapeKind::primitive_array || kind == ShapeKind::reference_array; }
  bool is_reference() const { return kind >= ShapeKind::soft_reference; }
  bool has_tagged_slots() const { return is_reference() || !weak_slots.empty(); }

  std::size_t array_size(std::uint32_t length) const {
    return (fixed_size + (std::size_t{length} << element_shift) + kObjectAlignment - 1) &
           ~std::size_t{kObjectAlignment - 1};
  }
};

/// The shape that an object's header names.
inline const Shape& header_shape(Address object) {
  return *reinterpret_cast<const Shape*>(std::uintptr_t{field_at<std::uint32_t>(object, 0)});
}

/// The shape that gives an object's size and slots.
inline const Shape& shape_of(Address object) {
  const Shape& shape = header_shape(object);
  return shape.kind == ShapeKind::self_describing ? *field_at<const Shape*>(object, shape.special_offset) : shape;
}

inline std::uint32_t array_length(Address array) { return field_at<std::uint32_t>(array, kArrayLengthOffset); }

inline std::size_t size_of(Address object, const Shape& shape) {
  return shape.is_array() ? shape.array_size(array_length(object)) : shape.fixed_size;
}

inline std::size_t size_of(Address object) { return size_of(object, shape_of(object)); }

inline Span extent_of(Address object) { return {std::uintptr_t(object), std::uintptr_t(object) + size_of(object)}; }

}  // namespace gc
