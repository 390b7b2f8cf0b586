/// A sizing, an old trigger and a policy, combined into one function from snapshots to decisions.
///
/// The sizing runs first, so the other two see the target that it sets. Then the trigger, then the policy. A later
/// one's outputs replace an earlier one's, except that a major is never replaced by a minor. What all three leave open
/// is filled in as ZGC would.
#pragma once

#include "gc/director/selection.h"
#include "gc/director/zgc/options.h"
#include "gc/director/zgc/uncommit.h"

namespace gc::director {

class Heuristics {
public:
  explicit Heuristics(Policies policies);

  /// Sets the snapshot's `target`, `has_sizing` and `has_old_trigger`, whatever they were. Throws PolicyError.
  ///
  /// In the result, `uncommit` is always filled in, `workers` whenever a collection is to start, and `target` only if
  /// it changes. At the end of marking there is a `relocation_limit`, and for the young a `tenuring_threshold`.
  [[nodiscard]] Decision decide(Snapshot& snapshot);

private:
  void consult(Policy* policy, Snapshot& snapshot, Decision& decision);
  Bytes target(const Snapshot& snapshot) const;
  void fill_in_as_zgc(Decision& decision, const Snapshot& snapshot);

  Policies policies_;
  zgc::Options zgc_options_;
  zgc::Uncommitter uncommitter_;
  bool stops_the_world_;
  std::optional<Bytes> wanted_target_;
};

}  // namespace gc::director
