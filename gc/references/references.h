/// One generation's weak slots: which ones its marking leaves unfollowed, and clearing those whose objects died.
///
///   holder -> referent       young cycle                          old cycle
///   young -> young           weak; a FinalReference is strong
///   young -> old                                                  strong
///   old `@weak` -> young     weak
///   old Reference -> young   strong: the holder may be dead
///   old -> old                                                    weak
///
/// Young cycles hold the VM's weak roots strongly, and without ClearWeakInYoung every other weak slot too.
/// Threads: workers discover and clear, and the coordinator orders the steps.
#pragma once

#include <mutex>
#include <optional>

#include "gc/references/native_array.h"
#include "gc/references/pipeline.h"

namespace gc {

/// What one worker has discovered.
struct Discoveries {
  /// The object is kept so that a field whose object has survived is never touched again.
  struct Field {
    Slot* slot;
    Address object;
  };

  bool is_empty() const { return references->is_empty() && fields.is_empty(); }

  std::unique_ptr<Pipeline> references;
  NativeArray<Field> fields;
  std::vector<Address> final_references;  ///< not yet handed in
};

class References {
public:
  References(Collector& collector, Generation generation) : collector_(collector), generation_(generation) {}

  /// Before the generation's marking scans anything.
  void start_discovery(bool clear_all_soft);
  /// Whether the marker may leave a Reference's referent unmarked.
  bool may_discover(Address reference, const Shape& shape) const;

  /// A worker has these for the length of a task, and gives them back with its tools' results.
  ReferenceTools tools() const { return {collector_, generation_, layout_ ? &*layout_ : nullptr}; }
  Discoveries& borrow();
  void give_back(Discoveries& discoveries, ReferenceTools& tools);

  /// Sends the marker after the unmarked referents of the final references that it has found since the last call.
  /// Waiting until it has run out of other work spares it from tracing live objects twice. False if there are none.
  bool queue_final_referents();

  /// Clears a batch. False if there was nothing for this worker.
  bool clear_some();
  bool has_more_to_clear() const;
  /// Makes the final references of dead objects inactive, and notifies them.
  void retire_final_references();
  /// Returns whether any was cleared.
  bool clear_weak_roots();

  struct Report {
    ReferenceCounts counts;
    std::size_t native_bytes = 0;  ///< at the cycle's peak
  };
  /// Hands the notified references to the class library, and ends the cycle.
  Report publish();
  const Report& last_report() const { return last_report_; }

private:
  Collector& collector_;
  const Generation generation_;

  // Fixed for one cycle.
  std::optional<ReferenceLayout> layout_;
  std::int64_t soft_cutoff_ms_ = 0;

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Discoveries>> all_;
  std::vector<Discoveries*> idle_;
  std::vector<Address> final_references_;
  std::size_t final_referents_queued_ = 0;
  Chain notified_;
  ReferenceCounts counts_;
  Report last_report_;
};

}  // namespace gc
