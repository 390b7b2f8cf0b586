#pragma once

#include <mutex>
#include <optional>

#include "gc/references/layout.h"
#include "support/units.h"

namespace gc {

class Collector;

/// The collector's view of java.lang.ref: where its fields are, and the clock by which soft references age.
///
/// Threads: any.
class LibraryView {
public:
  explicit LibraryView(Collector& collector) : collector_(collector) {}

  void enable(const ReferenceLayout& layout);
  /// Empty until the VM has booted that far.
  std::optional<ReferenceLayout> layout() const;

  /// After each collection, when the room in the heap says most about how much soft references may keep.
  void advance_soft_clock();
  /// Soft references that were last read before this may be cleared.
  std::int64_t soft_cutoff_ms() const;

private:
  Collector& collector_;
  mutable std::mutex mutex_;
  std::optional<ReferenceLayout> layout_;
  std::int64_t soft_cutoff_ms_ = 0;
};

}  // namespace gc
