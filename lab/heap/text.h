/// Java's ways to store text, as UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace lab::heap {

/// Longer names are cut, so that a small dump cannot ask for much memory by repeating one.
inline constexpr std::size_t kLongestName = 1000;

std::string from_utf16(std::u16string_view units);
std::string from_modified_utf8(std::string_view bytes);

/// "[[I" as "int[][]", and "java/util/Map$Entry" as "java.util.Map$Entry".
std::string source_name(std::string_view internal_name);

}  // namespace lab::heap
