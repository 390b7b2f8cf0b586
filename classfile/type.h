/// The JVM's types, and the descriptors that spell them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace classfile {

/// The primitive types have the numbers that `newarray` gives them.
enum class Type : std::uint8_t { boolean = 4, char_, float_, double_, byte, short_, int_, long_, reference, void_ };

/// Of an array (JVMS 4.4.1).
constexpr std::size_t kMaxDimensions = 255;

/// The type that a well-formed field or return descriptor names.
Type type_of(std::string_view descriptor);

/// boolean, byte, char and short are ints in registers.
constexpr Type widened(Type type) {
  return type == Type::boolean || type == Type::byte || type == Type::char_ || type == Type::short_ ? Type::int_ : type;
}

/// How many locals or stack slots a value takes in bytecode.
constexpr unsigned slot_count(Type type) {
  return type == Type::void_ ? 0 : type == Type::long_ || type == Type::double_ ? 2 : 1;
}

/// log2 of the bytes that a field or an array element takes.
constexpr unsigned size_shift(Type type) {
  switch (type) {
    case Type::boolean:
    case Type::byte: return 0;
    case Type::char_:
    case Type::short_: return 1;
    case Type::int_:
    case Type::float_: return 2;
    default: return 3;
  }
}

/// 'I' and "int". Not for Type::reference.
char descriptor_letter(Type type);
std::string_view keyword(Type type);

/// Removes the well-formed field descriptor at the front of `descriptors`, and returns it.
std::string_view take_field_descriptor(std::string_view& descriptors);

/// A well-formed method descriptor, cut into field descriptors.
struct Signature {
  explicit Signature(std::string_view descriptor);

  std::vector<std::string_view> parameters;
  std::string_view result;
};

/// "java/lang/String" as "java.lang.String".
std::string dotted(std::string_view internal_name);
/// "[Ljava/lang/String;" as "java.lang.String[]".
std::string source_name(std::string_view descriptor);
/// A method's parameters as "int, java.lang.String[]".
std::string source_parameters(std::string_view method_descriptor);

}  // namespace classfile
