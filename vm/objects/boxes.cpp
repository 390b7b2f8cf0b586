#include "vm/objects/boxes.h"

#include <array>

#include "support/fatal.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/objects/values.h"

namespace vm {
namespace {

using classfile::Type;

struct BoxClass {
  constexpr BoxClass(Type type, std::string_view name) : type(type), klass(name), value(name, "value") {}

  Type type;
  LibraryClass klass;
  LibraryFieldBase value;
};

/// In the order of classfile::Type.
std::array<BoxClass, 8> box_classes{{
    {Type::boolean, "java/lang/Boolean"},
    {Type::char_, "java/lang/Character"},
    {Type::float_, "java/lang/Float"},
    {Type::double_, "java/lang/Double"},
    {Type::byte, "java/lang/Byte"},
    {Type::short_, "java/lang/Short"},
    {Type::int_, "java/lang/Integer"},
    {Type::long_, "java/lang/Long"},
}};

BoxClass& box_class(Type primitive) { return box_classes.at(std::size_t(primitive) - std::size_t(Type::boolean)); }

}  // namespace

Handle box(Thread& thread, Type primitive, Word value) {
  BoxClass& box = box_class(primitive);
  const Handle object = new_instance(thread, box.klass.initialized(thread));
  write_value(thread, *object, box.value.offset(), primitive, value);
  return object;
}

Type boxed_type(Object* object) {
  for (BoxClass& box : box_classes)
    if (box.klass.is_instance(object)) return box.type;
  return Type::reference;
}

Word unbox(Object* box) {
  const Type type = boxed_type(box);
  support::check(type != Type::reference, "only a box is unboxed");
  return read_primitive(box, box_class(type).value.offset(), type);
}

}  // namespace vm
