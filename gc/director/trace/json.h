/// The little JSON that traces need, which keeps the JSON library's long compile time to one file.
#pragma once

#include <map>

#include "gc/director/fields.h"

namespace gc::director::trace {

/// An object's values by path: `{"a": {"b": 1}, "c": [2]}` has `a.b` and `c.0`. Null is NaN.
using FlatObject = std::map<std::string, Value, std::less<>>;

/// Empty unless the text is one JSON object.
std::optional<FlatObject> parse_object(std::string_view text);
/// In double quotes, with escapes.
std::string json_string(std::string_view text);

}  // namespace gc::director::trace
