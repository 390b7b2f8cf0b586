/// A policy turns a snapshot and its own state into a decision. It reads its flags when it is made, and after that no
/// clock, global, file or lock, so the same snapshots always give the same decisions: live, simulated or replayed.
///
/// Sizings and old triggers are policies with a narrower role; heuristics.h says how the three combine.
/// To add one, put a file in policies/, sizings/ or triggers/ that ends with a PolicyKind.
#pragma once

#include <memory>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"
#include "support/flag.h"

namespace gc::director {

class Policy {
public:
  virtual ~Policy() = default;
  /// Called for every event, also while collections run.
  virtual Decision decide(const Snapshot& snapshot) = 0;
};

/// A policy cannot be made or cannot go on, through a fault of its user's. The message is for that user.
struct PolicyError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Role {
  policy,       ///< -XX:GCPolicy: when to collect
  sizing,       ///< -XX:HeapSizing: the heap target, and what memory goes back
  old_trigger,  ///< -XX:OldTrigger: when to collect the old generation
};
inline constexpr Role kRoles[] = {Role::policy, Role::sizing, Role::old_trigger};

/// "policy", "sizing" or "trigger"
std::string_view name_of(Role role);

enum class Lineage { zgc_variant, other };

/// A global that makes a policy available to its role's flag.
struct PolicyKind {
  using Factory = std::unique_ptr<Policy> (*)();

  /// Giving one of `own_flags` selects the policy; beside -XX:+UseZGC, only if it was published as a change to ZGC.
  PolicyKind(Role role, std::string_view name, Factory make, std::vector<const support::FlagBase*> own_flags = {},
             Lineage lineage = Lineage::other);
  PolicyKind(const PolicyKind&) = delete;

  bool owns(const support::FlagBase& flag) const;

  Role role;
  std::string_view name;
  Factory make;
  std::vector<const support::FlagBase*> own_flags;
  Lineage lineage;
};

/// The factory of a policy whose default constructor reads its flags.
template <class P>
std::unique_ptr<Policy> make_policy() {
  return std::make_unique<P>();
}

/// Sorted by name.
std::vector<const PolicyKind*> all_policies(Role role);
/// Null if there is none of that name.
const PolicyKind* find_policy(Role role, std::string_view name);
/// The one called `preferred` if it has the flag, or else the first that has. Null if none has.
const PolicyKind* owner_of(const support::FlagBase& flag, Role role, std::string_view preferred = "");

/// -XX:+UseZGC: every default that differs from stock ZGC's should yield to it.
extern support::Flag<bool> use_zgc;

}  // namespace gc::director
