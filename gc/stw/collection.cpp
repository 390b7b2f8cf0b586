#include "gc/stw/collection.h"

#include "gc/stw/verifier/collection_verifier.h"
#include "gc/stw/weak_slots.h"
#include "support/fatal.h"

namespace gc {
namespace {

/// A keeper is a weak root that many objects share, and is updated once with the others. The visitor gets a copy.
void visit_keeper(Edge keeper, Collection::Visit visit) {
  if (Address mirror = keeper.get(); mirror != Address::null) visit(Edge(mirror));
}

}  // namespace

Collection::Collection(Extent extent, bool is_stress, Roots& roots, WeakSlots& weak_slots, CollectionVerifier* verifier)
    : extent_(extent),
      wants_compaction_(is_stress || extent == Extent::last_resort),
      shift_(roots.shift),
      roots_(roots),
      weak_slots_(weak_slots),
      verifier_(verifier) {}

void Collection::for_each_root(Visit visit) {
  roots_.for_each_strong(visit);
  if (is_whole() && stage_ != Stage::settled) {
    roots_.for_each_stack_keeper([&](Edge keeper) { visit_keeper(keeper, visit); });
  } else {
    roots_.for_each_weak(visit);
  }
}

void Collection::visit_unusual_edges(Address object, const Shape& shape, Visit visit) {
  if (verifier_ && stage_ != Stage::settled) verifier_->scanned(object);
  if (shape.keeper && shape.keeper != last_keeper_) {
    last_keeper_ = shape.keeper;
    if (is_whole() && stage_ != Stage::settled) visit_keeper(edge_at(*shape.keeper), visit);
  }
  if (stage_ == Stage::discovering) return weak_slots_.discover(object, shape, visit);
  // What only a finalizer reaches is not judged: a reference that is itself unreachable is never enqueued.
  for_each_tagged_slot(object, shape, [&](Slot& slot) { visit_unless_null(slot, visit); });
}

void Collection::process_references(support::FunctionRef<bool(Address)> is_live, Visit trace) {
  if (stage_ != Stage::discovering) support::give_up("the collector called process_references twice in one collection");
  if (verifier_) verifier_->tracing_ended(is_live);
  stage_ = Stage::reviving;
  weak_slots_.clear_weak(is_live, trace);
  weak_slots_.revive_for_finalizers(is_live, trace);
  stage_ = Stage::settled;
  weak_slots_.clear_phantoms(is_live, trace);
  if (is_whole()) weak_slots_.clear_roots(is_live, trace);
}

void Collection::finish() const {
  if (stage_ != Stage::settled && (is_whole() || !weak_slots_.is_empty()))
    support::give_up(
        "the collector did not call process_references. It must, after tracing from the roots: until then weak "
        "references and the VM's weak roots are neither updated nor cleared");
}

}  // namespace gc
