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

#include "gc/collectors/concurrent/references/native_array.h"
#include "gc/collectors/concurrent/references/pending_list.h"
#include "gc/collectors/concurrent/references/pipeline.h"
#include "gc/parts/library_view.h"

namespace gc::concurrent {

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
  References(const ReferenceTools::Materials& materials, const PipelineKind& pipeline, const LibraryView& library,
             PendingList& pending)
      : materials_(materials), pipeline_(pipeline), library_(library), pending_(pending) {}

  /// Before the generation's marking scans anything.
  void start_discovery(bool clear_all_soft) { rules_ = library_.rules(clear_all_soft); }
  /// Whether the marker may leave a Reference's referent unmarked.
  bool may_discover(Address reference, const Shape& shape) const {
    if (shape.kind == ShapeKind::final_reference && materials_.generation == Generation::young) return false;
    return rules_.may_discover(reference, shape);
  }

  /// A worker has these for the length of a task, and gives them back with its tools' results.
  ReferenceTools tools() const { return {materials_, rules_.layout ? &*rules_.layout : nullptr}; }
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
  bool clear_weak_roots(RootTable& roots);

  struct Report {
    ReferenceCounts counts;
    std::size_t native_bytes = 0;  ///< at the cycle's peak
  };
  /// Hands the notified references to the class library, and ends the cycle.
  Report publish();
  const Report& last_report() const { return last_report_; }

private:
  const ReferenceTools::Materials materials_;
  const PipelineKind& pipeline_;
  const LibraryView& library_;
  PendingList& pending_;

  ReferenceRules rules_;  ///< fixed for one cycle

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Discoveries>> all_;
  std::vector<Discoveries*> idle_;
  std::vector<Address> final_references_;
  std::size_t final_referents_queued_ = 0;
  Chain notified_;
  ReferenceCounts counts_;
  Report last_report_;
};

}  // namespace gc::concurrent
