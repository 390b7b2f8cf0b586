#include "gc/director/trace/json.h"

#include <nlohmann/json.hpp>

namespace gc::director::trace {
namespace {

using nlohmann::json;

constexpr int kDeepestNesting = 8;

bool flatten(const json& value, const std::string& path, int depth, FlatObject& flat) {
  if (value.is_structured()) {
    if (depth == kDeepestNesting) return false;
    for (const auto& member : value.items())
      if (!flatten(member.value(), depth == 0 ? member.key() : path + '.' + member.key(), depth + 1, flat))
        return false;
  } else if (value.is_boolean()) {
    flat[path] = value.get<bool>();
  } else if (value.is_string()) {
    flat[path] = value.get<std::string>();
  } else {
    flat[path] = value.is_null() ? std::nan("") : value.get<double>();
  }
  return true;
}

}  // namespace

std::optional<FlatObject> parse_object(std::string_view text) {
  const json object = json::parse(text, nullptr, false);
  FlatObject flat;
  return object.is_object() && flatten(object, "", 0, flat) ? std::optional(std::move(flat)) : std::nullopt;
}

std::string json_string(std::string_view text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace gc::director::trace
