/// Reflection on values whose type is known only at run time: java.lang.reflect.Array, and the calls that the library
/// cannot make through method handles.
#include "runtime/natives/reflection.h"
#include "runtime/natives/table.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"
#include "vm/objects/boxes.h"
#include "vm/objects/values.h"

namespace runtime {
namespace {

using classfile::kMaxDimensions;

[[noreturn]] void throw_illegal_argument(Thread& thread, std::optional<std::string_view> message = {}) {
  throw_new(thread, "java/lang/IllegalArgumentException", message);
}

/// JLS 5.1.2: a type widens to those of higher rank, but nothing widens to char.
bool widens(Type from, Type to) {
  const auto rank = [](Type type) {
    switch (type) {
      case Type::byte: return 1;
      case Type::short_:
      case Type::char_: return 2;
      case Type::int_: return 3;
      case Type::long_: return 4;
      case Type::float_: return 5;
      case Type::double_: return 6;
      default: return 0;
    }
  };
  return from == to || (rank(from) != 0 && rank(from) < rank(to) && to != Type::char_);
}

Word widen(Thread& thread, Word value, Type from, Type to) {
  if (!widens(from, to)) throw_illegal_argument(thread, "argument type mismatch");
  if (from == to) return value;
  if (from == Type::float_) return to_word<double>(from_word<float>(value));
  const std::int64_t integer = from == Type::long_ ? from_word<std::int64_t>(value) : from_word<std::int32_t>(value);
  if (to == Type::float_) return to_word(static_cast<float>(integer));
  return to == Type::double_ ? to_word(static_cast<double>(integer)) : to_word(integer);
}

Word unbox_as(Thread& thread, Handle box, Type type) {
  if (!box) throw_illegal_argument(thread);
  if (boxed_type(*box) == Type::reference) throw_illegal_argument(thread, "argument type mismatch");
  return widen(thread, unbox(*box), boxed_type(*box), type);
}

Handle as_object(Thread& thread, Type type, Word value) {
  if (type == Type::void_) return {};
  return type == Type::reference ? Handle(thread, from_word<Object*>(value)) : box(thread, type, value);
}

std::int32_t length_of(Thread& thread, Handle array) {
  if (!non_null(thread, array)->klass().is_array()) throw_illegal_argument(thread, "Argument is not an array");
  return array.array()->length;
}

struct Element {
  Type type;
  std::size_t offset;
};

Element locate(Thread& thread, Handle array, std::int32_t index) {
  const std::int32_t length = length_of(thread, array);
  if (index < 0 || index >= length) throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException");
  const Class& klass = array->klass();
  return {klass.component->primitive, klass.fixed_size + (std::size_t(index) << klass.element_shift)};
}

Element locate_primitive(Thread& thread, Handle array, std::int32_t index) {
  if (array && array->klass().kind == gc::ShapeKind::reference_array)
    throw_illegal_argument(thread, "Argument is not an array of primitive type");
  return locate(thread, array, index);
}

Handle get_boxed(Thread& thread, Handle array, std::int32_t index) {
  const auto [type, offset] = locate(thread, array, index);
  return as_object(thread, type, read_value(thread, *array, offset, type));
}

void set_boxed(Thread& thread, Handle array, std::int32_t index, Handle value) {
  const auto [type, offset] = locate(thread, array, index);
  if (type != Type::reference) return write_value(thread, *array, offset, type, unbox_as(thread, value, type));
  if (value && !value->klass().is_subtype_of(*array->klass().component))
    throw_illegal_argument(thread, "array element type mismatch");
  set_element(thread, array, index, value);
}

template <Type kType>
Word get(Thread& thread, Handle array, std::int32_t index) {
  const auto [type, offset] = locate_primitive(thread, array, index);
  return widen(thread, read_value(thread, *array, offset, type), type, kType);
}

template <Type kType>
void set(Thread& thread, Handle array, std::int32_t index, Word value) {
  const auto [type, offset] = locate_primitive(thread, array, index);
  write_value(thread, *array, offset, type, widen(thread, value, kType, type));
}

Class& with_dimensions(Thread& thread, Handle component, std::size_t dimensions) {
  Class* klass = &class_argument(thread, component);
  if (klass->primitive == Type::void_ || klass->name.find_first_not_of('[') + dimensions > kMaxDimensions)
    throw_illegal_argument(thread);
  for (std::size_t i = 0; i < dimensions; ++i) klass = &array_class_of(thread, *klass);
  return *klass;
}

Handle make_array(Thread& thread, Handle component, std::int32_t length) {
  return new_array(thread, with_dimensions(thread, component, 1), length);
}

Handle make_multi_array(Thread& thread, Handle component, Handle dimensions) {
  const auto given = non_null(thread, dimensions).array()->elements<std::int32_t>();
  const std::vector<std::int32_t> lengths(given.begin(), given.end());
  if (lengths.empty() || lengths.size() > kMaxDimensions) throw_illegal_argument(thread);
  return new_multi_array(thread, with_dimensions(thread, component, lengths.size()), lengths);
}

const NativeTable array_natives{"java/lang/reflect/Array",
                                {
                                    {"getLength", native_entry<length_of>},
                                    {"newArray", native_entry<make_array>},
                                    {"multiNewArray", native_entry<make_multi_array>},
                                    {"get", native_entry<get_boxed>},
                                    {"getBoolean", native_entry<get<Type::boolean>>},
                                    {"getByte", native_entry<get<Type::byte>>},
                                    {"getChar", native_entry<get<Type::char_>>},
                                    {"getShort", native_entry<get<Type::short_>>},
                                    {"getInt", native_entry<get<Type::int_>>},
                                    {"getLong", native_entry<get<Type::long_>>},
                                    {"getFloat", native_entry<get<Type::float_>>},
                                    {"getDouble", native_entry<get<Type::double_>>},
                                    {"set", native_entry<set_boxed>},
                                    {"setBoolean", native_entry<set<Type::boolean>>},
                                    {"setByte", native_entry<set<Type::byte>>},
                                    {"setChar", native_entry<set<Type::char_>>},
                                    {"setShort", native_entry<set<Type::short_>>},
                                    {"setInt", native_entry<set<Type::int_>>},
                                    {"setLong", native_entry<set<Type::long_>>},
                                    {"setFloat", native_entry<set<Type::float_>>},
                                    {"setDouble", native_entry<set<Type::double_>>},
                                }};

/// Checks and unboxes an Object[] against the parameters. The receiver, if there is one, goes first.
std::vector<Argument> unpack_arguments(Thread& thread, const Method& method, Handle receiver, Handle given) {
  const classfile::Signature signature(method.descriptor);
  const std::size_t count = given ? given.array()->length : 0;
  if (count != signature.parameters.size()) throw_illegal_argument(thread, "wrong number of arguments");

  std::vector<Argument> arguments;
  if (!method.is_static()) arguments.emplace_back(receiver);
  for (std::size_t i = 0; i < count; ++i) {
    const Class& type = load_type(thread, *method.holder->loader, signature.parameters[i]);
    const Handle value(thread, element(thread, given, i));
    if (type.is_primitive()) {
      arguments.emplace_back(unbox_as(thread, value, type.primitive));
    } else {
      if (value && !value->klass().is_subtype_of(type)) throw_illegal_argument(thread, "argument type mismatch");
      arguments.emplace_back(value);
    }
  }
  return arguments;
}

LibraryMethod wrap_exception{"java/lang/reflect/InvocationTargetException", "<init>", "(Ljava/lang/Throwable;)V"};

Word invoke_wrapping_exceptions(Thread& thread, Method& method, Handle receiver, std::span<const Argument> arguments) {
  try {
    return invoke(thread, method.is_static() ? method : select_for(thread, receiver, method), arguments);
  } catch (const Thrown&) {
    throw_object(thread, construct(thread, wrap_exception, take_exception(thread)));
  }
}

Handle invoke_method(Thread& thread, Handle reflected, Handle receiver, Handle given) {
  Method& method = reflected_method(thread, reflected);
  initialize(thread, *method.holder);
  if (!method.is_static() && !non_null(thread, receiver)->klass().is_subtype_of(*method.holder))
    throw_illegal_argument(thread, "object is not an instance of declaring class");
  const std::vector<Argument> arguments = unpack_arguments(thread, method, receiver, given);
  return as_object(thread, method.result, invoke_wrapping_exceptions(thread, method, receiver, arguments));
}

Handle invoke_constructor(Thread& thread, Handle reflected, Handle given) {
  Method& constructor = reflected_method(thread, reflected);
  initialize(thread, *constructor.holder);
  check_instantiable(thread, *constructor.holder, "java/lang/InstantiationException");
  const Handle object = new_instance(thread, *constructor.holder);
  invoke_wrapping_exceptions(thread, constructor, object, unpack_arguments(thread, constructor, object, given));
  return object;
}

const NativeTable method_natives{"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor",
                                 {{"invoke0", native_entry<invoke_method>}}};
const NativeTable constructor_natives{"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor",
                                      {{"newInstance0", native_entry<invoke_constructor>}}};

}  // namespace
}  // namespace runtime
