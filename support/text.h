/// Reading what users type: lists, sizes and misspelt names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/units.h"

namespace support {

/// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string_view> pieces, std::string_view separator);

/// Digits and an optional k, m, g or t in either case, as in `-Xmx512m`.
std::optional<Bytes> parse_size(std::string_view text);
/// The shortest text that parse_size reads back exactly.
std::string size_text(Bytes size);

/// By its byte order mark, or by the zeros in its first two characters. Windows tools save text so.
bool is_utf16(std::string_view text);
inline constexpr std::string_view kUtf16Advice = "it is UTF-16; save it as UTF-8";
/// Whatever the case of its letters, as in `P.LUA`. `ending` is in lower case.
bool has_ending(std::string_view name, std::string_view ending);

/// The candidate fewest edits away from `name`, whatever their case. Empty if there are no candidates.
std::string_view nearest(std::string_view name, std::span<const std::string_view> candidates);
/// Whether at most a third of `name` would have to change, or it is a part of `meant`.
bool could_be_misspelling(std::string_view name, std::string_view meant);

}  // namespace support
