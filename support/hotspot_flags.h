/// HotSpot's flags that minivm does not declare. A pasted command line either runs its experiment or hears why not.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// What happens to a value other than the one that minivm behaves by.
enum class Treatment {
  accepted,  ///< it would change nothing on HotSpot either
  warned,    ///< it would change only HotSpot's own speed, footprint or diagnostics
  refused,
};

/// Flags that share their treatment.
struct HotSpotGroup {
  Treatment treatment;
  bool is_ignored_by_zgc;  ///< and so accepted beside -XX:+UseZGC
  std::string_view reason;
  /// NAME=VALUE, separated by spaces. The value is HotSpot's default, unless minivm behaves by another.
  std::string_view flags;
};
std::span<const HotSpotGroup> hotspot_groups();

struct HotSpotFlag {
  std::string_view name;
  std::string_view own_value;
  const HotSpotGroup* group;

  /// "bool", "int", "double" or "string", judging by the value.
  std::string_view type() const;
  /// The value as HotSpot would print it. Empty if the text is not of the flag's type.
  std::optional<std::string> read(std::string_view text) const;
};

std::vector<HotSpotFlag> all_hotspot_flags();
std::optional<HotSpotFlag> find_hotspot_flag(std::string_view name);

/// What the command line gave such flags, by name. Written before any other thread starts.
inline std::map<std::string_view, std::string> given_hotspot_flags;

/// Whether an earlier HotSpot had a flag of this name, which JDK 25 refuses.
bool was_removed_from_hotspot(std::string_view name);
/// Whether an argument that does not start with `-XX:` could change nothing here.
bool is_inert_option(std::string_view argument);

}  // namespace support
