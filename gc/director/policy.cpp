#include "gc/director/policy.h"

#include <algorithm>
#include <map>

#include "support/fatal.h"
#include "support/text.h"

namespace gc::director {

support::Flag<bool> use_zgc{"UseZGC", false, "Take stock ZGC's defaults, among them the policy zgc"};

namespace {

constexpr std::string_view kAuto = "auto";
constexpr std::string_view kAutoMeans = "oppzgc";

support::Flag<std::string> gc_policy{"GCPolicy", std::string(kAuto), "When to collect: auto, zgc or oppzgc"};

std::map<std::string_view, const PolicyKind*>& registry() {
  static std::map<std::string_view, const PolicyKind*> kinds;
  return kinds;
}

std::string_view requested_name() {
  if (gc_policy.is_set()) return *gc_policy;
  for (const PolicyKind* kind : all_policies())
    if (std::any_of(kind->own_flags.begin(), kind->own_flags.end(), [](auto* flag) { return flag->is_set(); }))
      return kind->name;
  return *use_zgc ? "zgc" : kAuto;
}

std::string why_unavailable(std::string_view name) {
  std::vector<std::string_view> names = {kAuto};
  for (const PolicyKind* kind : all_policies()) names.push_back(kind->name);
  const std::string choices = support::join(names, ", ");
  if (name.ends_with(".lua")) return "Lua policies are not available in this version. The choices are " + choices;
  if (name == "go") return "the policy 'go' is not available in this version. The choices are " + choices;
  return fmt::format("the choices are {}. Did you mean '{}'?", choices, support::nearest(name, names));
}

void check_policy_flags(support::Problems& problems) {
  const PolicyKind* chosen = find_policy(requested_name());
  if (!chosen)
    return problems.errors.push_back(fmt::format("-XX:GCPolicy={}: {}", *gc_policy, why_unavailable(*gc_policy)));
  gc_policy.set_default(std::string(requested_name()));

  for (const PolicyKind* kind : all_policies())
    for (const support::FlagBase* flag : kind->own_flags)
      if (kind != chosen && flag->is_set())
        problems.warnings.push_back(fmt::format("-XX:{} belongs to the policy {}, but the policy is {}", flag->name(),
                                                kind->name, chosen->name));
}

const support::FlagCheck policy_check{check_policy_flags};

}  // namespace

PolicyKind::PolicyKind(std::string_view name, Factory make, std::vector<const support::FlagBase*> own_flags)
    : name(name), make(make), own_flags(std::move(own_flags)) {
  if (!registry().emplace(name, this).second) support::fatal("two policies are called {}", name);
}

std::vector<const PolicyKind*> all_policies() {
  std::vector<const PolicyKind*> kinds;
  for (const auto& entry : registry()) kinds.push_back(entry.second);
  return kinds;
}

const PolicyKind* find_policy(std::string_view name) {
  const auto found = registry().find(name == kAuto ? kAutoMeans : name);
  return found == registry().end() ? nullptr : found->second;
}

const PolicyKind& selected_policy() {
  const PolicyKind* kind = find_policy(requested_name());
  support::check(kind != nullptr, "the policy's name was never checked");
  return *kind;
}

}  // namespace gc::director
