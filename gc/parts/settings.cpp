#include "gc/parts/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "gc/director/heap_flags.h"
#include "support/flag.h"
#include "support/text.h"

namespace gc {
namespace {

using support::Flag;

Flag<bool> pretouch{"AlwaysPreTouch", false, "Back heap memory with real pages as soon as it is committed"};
Flag<std::int64_t> soft_reference_ms{"SoftRefLRUPolicyMSPerMB", 1000, 0, 1'000'000'000,
                                     "Milliseconds that an unread soft reference survives, for each free MiB of heap"};
Flag<bool> disable_explicit_gc{"DisableExplicitGC", false, "Ignore System.gc()"};
Flag<bool> verifies_heap{"VerifyHeap", false, "Check the heap's invariants in each collection"};
Flag<bool> stress_gc{"StressGC", false, "Collect as often as the program can bear, moving all that can move"};
Flag<std::string> barriers_flag{
    "Barriers", "", "Barriers to emit beyond those that the collector declares: any of colours, cards and call"};

constexpr std::array<std::string_view, 3> kBarrierNames{"colours", "cards", "call"};
constexpr std::array kBarrierFields{&Barriers::colours, &Barriers::cards, &Barriers::call};

Barriers parse_barriers(support::Problems& problems) {
  Barriers barriers;
  if (barriers_flag->empty()) return barriers;
  for (const std::string_view name : support::split(*barriers_flag, ',')) {
    if (const auto known = std::ranges::find(kBarrierNames, name); known != kBarrierNames.end()) {
      barriers.*kBarrierFields[known - kBarrierNames.begin()] = true;
    } else {
      problems.errors.push_back(fmt::format("-XX:Barriers={}: the kinds are {}. Did you mean '{}'?", *barriers_flag,
                                            support::join(kBarrierNames, ", "), support::nearest(name, kBarrierNames)));
    }
  }
  return barriers;
}

const support::FlagCheck barriers_check{[](support::Problems& problems) { parse_barriers(problems); }};

}  // namespace

Settings Settings::from_flags() {
  support::Problems already_reported;
  return {.heap = director::heap_config_from_flags(),
          .soft_max_heap = director::soft_max_heap_from_flags(),
          .soft_reference_ms_per_mib = *soft_reference_ms,
          .added_barriers = parse_barriers(already_reported),
          .pretouch = *gc::pretouch,
          .ignore_explicit_gc = *disable_explicit_gc,
          .verify = *verifies_heap,
          .stress = *stress_gc};
}

std::string Settings::describe(std::size_t size) const {
  return fmt::format("{}M({:.0f}%)", size >> 20, 100 * (support::Bytes{size} / heap.max_heap));
}

std::string describe(Barriers barriers) {
  std::vector<std::string_view> names;
  for (std::size_t kind = 0; kind < kBarrierNames.size(); ++kind)
    if (barriers.*kBarrierFields[kind]) names.push_back(kBarrierNames[kind]);
  return names.empty() ? "none" : support::join(names, ",");
}

}  // namespace gc
