#include "lab/heap/text.h"

#include <algorithm>
#include <cstdint>
#include <map>

namespace lab::heap {

std::string from_utf16(std::u16string_view units) {
  std::string text;
  for (std::size_t i = 0; i < units.size(); ++i) {
    char32_t code = units[i];
    if (code >> 10 == 0x36 && i + 1 < units.size() && units[i + 1] >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (units[++i] & 0x3ff));
    } else if (code >> 11 == 0x1b) {
      code = U'\uFFFD';  // half of a pair
    }
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += char(following == 0 ? code : 0xff80 >> following | code >> 6 * following);
    while (following-- > 0) text += char(0x80 | (code >> 6 * following & 0x3f));
  }
  return text;
}

std::string from_modified_utf8(std::string_view bytes) {
  std::u16string units;
  for (const std::uint8_t byte : bytes) {
    if (byte >> 6 == 2 && !units.empty()) {
      units.back() = char16_t(units.back() << 6 | (byte & 0x3f));
    } else {
      units += char16_t(byte < 0x80 ? byte : byte & 0x1f);
    }
  }
  return from_utf16(units);
}

std::string source_name(std::string_view internal_name) {
  static const std::map<std::string_view, std::string_view> kPrimitives{{"Z", "boolean"}, {"C", "char"}, {"F", "float"},
                                                                        {"D", "double"},  {"B", "byte"}, {"S", "short"},
                                                                        {"I", "int"},     {"J", "long"}};
  const std::size_t dimensions = std::min(internal_name.find_first_not_of('['), internal_name.size());
  std::string_view element = internal_name.substr(dimensions);
  if (dimensions > 0 && kPrimitives.contains(element)) {
    element = kPrimitives.at(element);
  } else if (dimensions > 0 && element.starts_with('L') && element.ends_with(';')) {
    element = element.substr(1, element.size() - 2);
  }
  std::string name(element);
  std::ranges::replace(name, '/', '.');
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

}  // namespace lab::heap
