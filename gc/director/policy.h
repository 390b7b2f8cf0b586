/// A policy turns a snapshot and its own state into a decision. It reads its flags when it is made, and after that no
/// clock, global, file or lock, so the same snapshots always give the same decisions: live, simulated or replayed.
///
/// To add one, put a file in policies/ that ends with a PolicyKind.
#pragma once

#include <memory>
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

/// A global that makes a policy available to -XX:GCPolicy.
struct PolicyKind {
  using Factory = std::unique_ptr<Policy> (*)();

  /// Giving one of `own_flags` selects the policy.
  PolicyKind(std::string_view name, Factory make, std::vector<const support::FlagBase*> own_flags = {});
  PolicyKind(const PolicyKind&) = delete;

  std::string_view name;
  Factory make;
  std::vector<const support::FlagBase*> own_flags;
};

/// The factory of a policy whose default constructor reads its flags.
template <class P>
std::unique_ptr<Policy> make_policy() {
  return std::make_unique<P>();
}

/// Sorted by name.
std::vector<const PolicyKind*> all_policies();
/// Null if there is none of that name.
const PolicyKind* find_policy(std::string_view name);
/// The one that the flags choose. They have passed their checks.
const PolicyKind& selected_policy();

/// -XX:+UseZGC: every default that differs from stock ZGC's should yield to it.
extern support::Flag<bool> use_zgc;

}  // namespace gc::director
