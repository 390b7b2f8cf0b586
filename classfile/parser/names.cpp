#include "classfile/parser/names.h"

#include <algorithm>
#include <cstdint>

#include "classfile/type.h"

namespace classfile {
namespace {

bool is_separator(char c) { return c == '.' || c == ';' || c == '[' || c == '/'; }

/// Unqualified names with slashes between them.
bool is_binary_name(std::string_view name) {
  char previous = '/';
  for (const char c : name) {
    if (is_separator(c) && (c != '/' || previous == '/')) return false;
    previous = c;
  }
  return previous != '/';
}

/// The length of the field descriptor at the front of `text`, or 0 if there is none.
std::size_t field_descriptor_length(std::string_view text) {
  const std::size_t element = text.find_first_not_of('[');
  if (element > kMaxDimensions) return 0;
  if (text[element] == 'L') {
    const std::size_t end = text.find(';', element);
    return end != text.npos && is_binary_name(text.substr(element + 1, end - element - 1)) ? end + 1 : 0;
  }
  return type_of(text.substr(element)) < Type::reference ? element + 1 : 0;
}

}  // namespace

bool is_modified_utf8(std::string_view text, bool allow_overlong) {
  for (std::size_t i = 0; i < text.size();) {
    const std::uint8_t lead = text[i++];
    if (lead != 0 && lead < 0x80) continue;
    if (lead < 0xC0 || lead >= 0xF0) return false;
    const bool three_bytes = lead >= 0xE0;
    unsigned character = lead & 0x1F;
    for (int more = three_bytes ? 2 : 1; more > 0; --more, ++i) {
      if (i == text.size() || (text[i] & 0xC0) != 0x80) return false;
      character = character << 6 | (text[i] & 0x3F);
    }
    const bool shortest = three_bytes ? character >= 0x800 : character >= 0x80 || character == 0;
    if (!shortest && !allow_overlong) return false;
  }
  return true;
}

bool is_field_name(std::string_view name) {
  return !name.empty() && std::none_of(name.begin(), name.end(), is_separator);
}

bool is_method_name(std::string_view name) {
  if (name.starts_with('<')) return name == "<init>" || name == "<clinit>";
  return is_field_name(name) && std::none_of(name.begin(), name.end(), [](char c) { return c == '<' || c == '>'; });
}

bool is_class_name(std::string_view name) {
  return name.starts_with('[') ? is_field_descriptor(name) : is_binary_name(name);
}

bool is_field_descriptor(std::string_view descriptor) {
  return !descriptor.empty() && field_descriptor_length(descriptor) == descriptor.size();
}

std::optional<unsigned> parameter_slots(std::string_view method_descriptor) {
  if (!method_descriptor.starts_with('(')) return std::nullopt;
  std::string_view rest = method_descriptor.substr(1);
  unsigned slots = 0;
  while (const std::size_t length = field_descriptor_length(rest)) {
    slots += slot_count(type_of(rest));
    rest.remove_prefix(length);
  }
  if (rest == ")V" || (rest.starts_with(')') && is_field_descriptor(rest.substr(1)))) return slots;
  return std::nullopt;
}

}  // namespace classfile
