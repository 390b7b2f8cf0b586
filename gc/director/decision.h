/// What a policy wants done, and why.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gc/director/readings.h"

namespace gc::director {

/// A number that a rule compared. The name ends in its unit: `free_mb`, `since_s`.
struct Operand {
  std::string_view name;
  double value;
};

struct Verdict {
  std::string_view rule;
  bool fires = false;
  std::vector<Operand> because;

  /// NaN if the rule did not give it.
  double operand(std::string_view name) const;
  /// `Major Warmup: no, used_mb=24, threshold_mb=25.6`
  std::string text() const;
};

/// A number that a script logged.
struct NamedValue {
  std::string name;
  double value;
};

struct Workers {
  int young = 1;
  int old = 1;

  friend bool operator==(Workers, Workers) = default;
};

/// Where a policy leaves an optional empty, the director puts in what ZGC would do.
struct Decision {
  Collection collect = Collection::none;
  std::string cause;
  bool promote_all = false;
  bool clear_soft_references = false;

  /// From an old trigger: if the policy starts a minor now, make it a major. A policy may say false to that.
  std::optional<bool> upgrade;

  /// For the collection that starts. Without one, ZGC's advice to resize running cycles, which minivm only logs.
  std::optional<Workers> workers;
  /// From a sizing: a limit on the young workers of a collection that starts now, if the policy leaves them to ZGC.
  std::optional<int> most_young_workers;
  /// The heap target from now on.
  std::optional<Bytes> target;
  /// Committed but unused memory to give back now.
  std::optional<Bytes> uncommit;

  /// The bytes a second that the program may allocate, until the next decision. Empty if it may go at any speed.
  std::optional<Bytes> pace;

  /// At the end of young marking: ages from this one up are promoted.
  std::optional<int> tenuring_threshold;
  /// At the end of marking: the share of garbage, 0 to 1, to pass to pages_worth_moving.
  std::optional<double> relocation_limit;

  /// Every rule that was tried, in order.
  std::vector<Verdict> reasons;
  /// Lines for the log gc+ergo+heap.
  std::vector<std::string> sizing_notes;
  std::vector<NamedValue> values;

  /// Appends the other's reasons, notes and values.
  void add_explanations(const Decision& other);

  /// Records the verdict among the reasons, and says whether it fired.
  bool weigh(Verdict verdict) { return reasons.emplace_back(std::move(verdict)).fires; }
  void start(Collection collection, std::string_view why) {
    collect = collection;
    cause = why;
  }
};

}  // namespace gc::director
