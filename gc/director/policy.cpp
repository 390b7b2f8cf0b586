#include "gc/director/policy.h"

#include <algorithm>
#include <map>

#include "support/fatal.h"

namespace gc::director {

support::Flag<bool> use_zgc{"UseZGC", false,
                            "Choose stock ZGC's policy, sizing, trigger and handling of weak references"};

namespace {

std::map<std::string_view, const PolicyKind*>& registry(Role role) {
  static std::map<Role, std::map<std::string_view, const PolicyKind*>> kinds;
  return kinds[role];
}

}  // namespace

std::string_view name_of(Role role) {
  return role == Role::policy ? "policy" : role == Role::sizing ? "sizing" : "trigger";
}

PolicyKind::PolicyKind(Role role, std::string_view name, Factory make, std::vector<const support::FlagBase*> own_flags,
                       Lineage lineage)
    : role(role), name(name), make(make), own_flags(std::move(own_flags)), lineage(lineage) {
  if (!registry(role).emplace(name, this).second) support::fatal("a second {} is called {}", name_of(role), name);
}

bool PolicyKind::owns(const support::FlagBase& flag) const { return std::ranges::count(own_flags, &flag) > 0; }

const PolicyKind* owner_of(const support::FlagBase& flag, Role role, std::string_view preferred) {
  if (const PolicyKind* kind = find_policy(role, preferred); kind && kind->owns(flag)) return kind;
  for (const PolicyKind* kind : all_policies(role))
    if (kind->owns(flag)) return kind;
  return nullptr;
}

std::vector<const PolicyKind*> all_policies(Role role) {
  std::vector<const PolicyKind*> kinds;
  for (const auto& entry : registry(role)) kinds.push_back(entry.second);
  return kinds;
}

const PolicyKind* find_policy(Role role, std::string_view name) {
  const auto found = registry(role).find(name);
  return found == registry(role).end() ? nullptr : found->second;
}

}  // namespace gc::director
