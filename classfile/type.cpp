#include "classfile/type.h"

#include <algorithm>

namespace classfile {
namespace {

std::size_t ordinal(Type type) { return std::size_t(type) - std::size_t(Type::boolean); }

}  // namespace

Type type_of(std::string_view descriptor) {
  switch (descriptor.front()) {
    case 'Z': return Type::boolean;
    case 'C': return Type::char_;
    case 'F': return Type::float_;
    case 'D': return Type::double_;
    case 'B': return Type::byte;
    case 'S': return Type::short_;
    case 'I': return Type::int_;
    case 'J': return Type::long_;
    case 'V': return Type::void_;
    default: return Type::reference;
  }
}

char descriptor_letter(Type type) { return "ZCFDBSIJLV"[ordinal(type)]; }

std::string_view keyword(Type type) {
  static constexpr std::string_view kKeywords[] = {"boolean", "char", "float", "double",    "byte",
                                                   "short",   "int",  "long",  "reference", "void"};
  return kKeywords[ordinal(type)];
}

std::string_view take_field_descriptor(std::string_view& descriptors) {
  std::size_t last = 0;
  while (descriptors[last] == '[') ++last;
  if (descriptors[last] == 'L') last = descriptors.find(';', last);
  const std::string_view first = descriptors.substr(0, last + 1);
  descriptors.remove_prefix(first.size());
  return first;
}

Signature::Signature(std::string_view descriptor) {
  descriptor.remove_prefix(1);
  while (descriptor.front() != ')') parameters.push_back(take_field_descriptor(descriptor));
  result = descriptor.substr(1);
}

std::string dotted(std::string_view internal_name) {
  std::string name(internal_name);
  std::replace(name.begin(), name.end(), '/', '.');
  return name;
}

std::string source_name(std::string_view descriptor) {
  const std::size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string name =
      element.front() == 'L' ? dotted(element.substr(1, element.size() - 2)) : std::string(keyword(type_of(element)));
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

std::string source_parameters(std::string_view method_descriptor) {
  std::string list;
  for (const std::string_view parameter : Signature(method_descriptor).parameters) {
    if (!list.empty()) list += ", ";
    list += source_name(parameter);
  }
  return list;
}

}  // namespace classfile
