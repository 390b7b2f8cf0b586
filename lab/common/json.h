/// The lab's JSON files. Each kind has a format name and a version, and every release reads all earlier versions.
#pragma once

#include <nlohmann/json.hpp>

#include "lab/common/error.h"
#include "lab/common/files.h"
#include "support/function_ref.h"

namespace lab {

using Json = nlohmann::ordered_json;

struct Format {
  std::string_view name;
  int version;

  /// An object with only `format` and `version`.
  Json start() const { return {{"format", name}, {"version", version}}; }
  /// Passes the file's object to `use`. Whatever is wrong with it, also in `use`, becomes an Error that names the file.
  void read(const fs::path& path, support::FunctionRef<void(const Json&)> use) const;
};

/// Sums of decimal fractions would otherwise show their binary error. A millionth is a microsecond, or a byte of an MB.
double to_millionths(double value);

/// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

/// Throws Error for a key that is not among `known`, since a misspelt one would silently take its default.
void require_known_keys(const Json& object, const std::vector<std::string_view>& known);

}  // namespace lab
