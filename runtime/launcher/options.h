/// The launcher's own options, as lists and as help. The -XX flags have their table in support/flag.h.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace runtime {

/// An option with a value, which mostly reaches the class library as a system property.
struct PropertyOption {
  std::string_view name;
  std::string_view property;
  bool accumulates = false;  ///< the nth use sets "property.n"
};
/// By its name or a short form.
const PropertyOption* find_property_option(std::string_view name);

/// Why minivm refuses an argument that java takes.
std::optional<std::string_view> unsupported_feature(std::string_view argument);
/// Whether the option names the program, or replaces it, as none in an environment variable may.
bool decides_what_runs(std::string_view argument);

inline constexpr std::string_view kBootAppendOption = "-Xbootclasspath/a:";

/// What a misspelt option may have meant.
std::vector<std::string_view> option_names();

std::string_view usage();

}  // namespace runtime
