/// HotSpot's options that minivm does not have. A pasted command line either runs its experiment or hears why not.
#pragma once

#include <optional>
#include <string_view>

namespace support {

/// Whether HotSpot's `-XX` flag of this name could change nothing here, whatever its value.
bool is_inert_flag(std::string_view name);
/// The same for a whole argument that does not start with `-XX:`.
bool is_inert_option(std::string_view argument);

/// Why HotSpot's `-XX` flag of this name is refused, and what comes closest. Empty for a name that is simply unknown.
std::optional<std::string_view> why_not_modelled(std::string_view name);

}  // namespace support
