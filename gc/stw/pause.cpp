#include "gc/stw/pause.h"

#include "gc/parts/buffers.h"
#include "gc/stw/weak_slots.h"

namespace gc {

bool Pause::run(const CollectionLog::Subject& subject, Extent extent, bool is_stress, director::CycleResult& result) {
  const ReferenceRules rules = library_.rules(extent == Extent::last_resort);
  WeakSlots weak_slots(roots_, rules);
  const bool is_whole = extent != Extent::partial;
  bool has_freed = false;

  // From the first check to the last, so that all three see the same roots.
  std::unique_lock<std::mutex> frozen;
  const auto check_before = [&] {
    frozen = roots_.freeze();
    verifier_->before(subject.id, is_whole, rules);
  };
  const auto work = [&] {
    if (!frozen) frozen = roots_.freeze();
    const std::size_t room = arena_.room();
    binding_.for_each_mutator([](Mutator& mutator) { retire_buffer(mutator); });
    arena_.allow_overdraft(true);
    Collection collection(extent, is_stress, roots_, weak_slots, verifier_);
    collect_(collection);
    collection.finish();
    arena_.allow_overdraft(false);
    allocator_.collected(extent);
    has_freed = arena_.room() > room;
    if (!verifier_) frozen.unlock();
  };
  const auto check_after = [&] {
    verifier_->after();
    frozen.unlock();
  };

  critical_gate_.close();
  log_.pause(subject, is_whole ? "Pause Full" : "Pause Young", is_whole ? "CollectFull" : "CollectYoung", work,
             check_before, check_after);
  critical_gate_.open();

  weak_slots.counts.report(subject.prefix(), weak_slots.native_bytes, result);
  has_cleared_roots_ = weak_slots.has_cleared_roots;
  return has_freed;
}

void Pause::tidy_up() {
  library_.advance_soft_clock(allocator_.surviving(), [&](Slot& root) { return Edge(root, roots_.shift).get(); });
  if (has_cleared_roots_) roots_.weak_ones_cleared();
}

}  // namespace gc
