#pragma once

#include <mutex>
#include <optional>

#include "gc/object/reference_layout.h"
#include "gc/object/shape.h"
#include "gc/parts/settings.h"
#include "support/function_ref.h"

namespace gc {

/// What one collection knows of java.lang.ref.
struct ReferenceRules {
  /// Whether the collection may leave a Reference's referent untraced.
  bool may_discover(Address reference, const Shape& shape) const;

  /// Empty until the VM has booted that far.
  std::optional<ReferenceLayout> layout;
  /// Soft references that were last read before this may be cleared.
  std::int64_t soft_cutoff_ms = 0;
};

/// The collector's view of java.lang.ref: where its fields are, and the clock by which soft references age.
///
/// Threads: any.
class LibraryView {
public:
  explicit LibraryView(const Settings& settings) : settings_(settings) {}

  void enable(const ReferenceLayout& layout);
  ReferenceRules rules(bool clear_all_soft) const;

  /// After each collection, when the room in the heap says most about how much soft references may keep. `read` gives
  /// the current address in a root, and the object must not move during the call.
  void advance_soft_clock(std::size_t used, support::FunctionRef<Address(Slot&)> read);

private:
  const Settings& settings_;
  mutable std::mutex mutex_;
  ReferenceRules rules_;
};

}  // namespace gc
