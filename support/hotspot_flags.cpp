#include "support/hotspot_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/text.h"

namespace support {
namespace {

/// Patterns are separated by spaces. Each is a name, or a prefix and a star.
bool matches(std::string_view name, std::string_view patterns) {
  return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

}  // namespace

std::string_view HotSpotFlag::type() const {
  if (own_value == "true" || own_value == "false") return "bool";
  if (own_value.empty() || own_value.find_first_not_of("-.0123456789") != own_value.npos) return "string";
  return own_value.find('.') == own_value.npos ? "int" : "double";
}

std::optional<std::string> HotSpotFlag::read(std::string_view text) const {
  if (type() == "int") {
    if (own_value.starts_with('-') && text == own_value) return std::string(text);
    const std::optional<Bytes> number = parse_size(text);
    return number ? std::optional(std::to_string(number->count())) : std::nullopt;
  }
  if (type() != "double") return std::string(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number) || number < 0) return std::nullopt;
  return fmt::format("{}{}", number, number == std::trunc(number) ? ".0" : "");
}

std::vector<HotSpotFlag> all_hotspot_flags() {
  std::vector<HotSpotFlag> flags;
  for (const HotSpotGroup& group : hotspot_groups()) {
    for (const std::string_view entry : split(group.flags, ' ')) {
      const std::size_t equals = entry.find('=');
      flags.push_back({entry.substr(0, equals), entry.substr(equals + 1), &group});
    }
  }
  return flags;
}

std::optional<HotSpotFlag> find_hotspot_flag(std::string_view name) {
  static const std::vector<HotSpotFlag> flags = all_hotspot_flags();
  const auto found = std::ranges::find(flags, name, &HotSpotFlag::name);
  return found == flags.end() ? std::nullopt : std::optional(*found);
}

bool was_removed_from_hotspot(std::string_view name) {
  return matches(name,
                 "AggressiveOpts BiasedLocking* CMS* DefaultMaxRAMFraction GCLockerRetryAllocationCount GCLogFileSize "
                 "InitialRAMFraction MaxPermSize MaxRAMFraction MinRAMFraction NumberOfGCLogFiles OldSize PermSize "
                 "PrintAdaptiveSizePolicy PrintGCApplication* PrintGCCause PrintGCDateStamps PrintGCTimeStamps "
                 "PrintHeapAtGC PrintPromotionFailure PrintReferenceGC PrintSafepointStatistics* "
                 "PrintTenuringDistribution ScavengeBeforeFullGC TraceClass* UnlockCommercialFeatures UseBiasedLocking "
                 "UseCGroupMemoryLimitForHeap UseCMS* UseConcMarkSweepGC UseFastAccessorMethods UseGCLogFileRotation "
                 "UseParNewGC UseParallelOldGC");
}

bool is_inert_option(std::string_view argument) {
  return matches(argument,
                 "-server -client -Xmixed -Xdebug -Xshare:on -Xshare:off -Xshare:auto -Xlog:async -Xlog:async:drop "
                 "-Xlog:async:stall");
}

}  // namespace support
