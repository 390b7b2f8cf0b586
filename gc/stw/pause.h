/// One call of a collector's collect(), with all that the VM needs before and after it.
///
/// Threads: the collector's.
#pragma once

#include "gc/parts/collection_log.h"
#include "gc/parts/critical_gate.h"
#include "gc/parts/library_view.h"
#include "gc/stw/allocator.h"
#include "gc/stw/collection.h"

namespace gc {

class Pause {
public:
  Pause(Binding& binding, CollectionLog& log, CriticalGate& critical_gate, LibraryView& library, Arena& arena,
        Roots& roots, Allocator& allocator, CollectionVerifier* verifier, std::function<void(Collection&)> collect)
      : binding_(binding),
        log_(log),
        critical_gate_(critical_gate),
        library_(library),
        arena_(arena),
        roots_(roots),
        allocator_(allocator),
        verifier_(verifier),
        collect_(std::move(collect)) {}

  /// Adds the references that it processed to `result`. Returns whether the spaces now claim less memory.
  bool run(const CollectionLog::Subject& subject, Extent extent, bool is_stress, director::CycleResult& result);
  /// What is left for when the program runs again: unloading classes, and ageing soft references.
  void tidy_up();

private:
  Binding& binding_;
  CollectionLog& log_;
  CriticalGate& critical_gate_;
  LibraryView& library_;
  Arena& arena_;
  Roots& roots_;
  Allocator& allocator_;
  CollectionVerifier* const verifier_;
  const std::function<void(Collection&)> collect_;

  bool has_cleared_roots_ = false;
};

}  // namespace gc
