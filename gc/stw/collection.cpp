#include "gc/stw/collection.h"

#include "gc/parts/forwarding_pointer.h"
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
      verifier_(verifier) {
  if (watcher_) is_whole() ? watcher_->marking_began([](Address) { return true; }) : watcher_->partial_marking_began();
}

void Collection::for_each_root(Visit visit) {
  with_visitor(Watcher::Source::root, visit, [&](Visit visitor) { visit_roots(visitor); });
}

void Collection::visit_roots(Visit visit) {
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
  with_visitor(Watcher::Source::weak, trace, [&](Visit keep) { weak_slots_.clear_weak(is_live, keep); });
  if (watcher_) watcher_->weak_slots_processed();
  with_visitor(Watcher::Source::finalizer, trace,
               [&](Visit keep) { weak_slots_.revive_for_finalizers(is_live, keep); });
  stage_ = Stage::settled;
  with_visitor(Watcher::Source::weak, trace, [&](Visit keep) {
    weak_slots_.clear_phantoms(is_live, keep);
    if (is_whole()) weak_slots_.clear_roots(is_live, keep);
  });
  if (!watcher_) return;
  watcher_->weak_slots_processed();
  watcher_->judged([&](Address object) { return is_live(object) ? Watcher::Fate::live : Watcher::Fate::dead; });
}

void Collection::with_visitor(Watcher::Source source, Visit visit, support::FunctionRef<void(Visit)> work) const {
  watcher_ ? work([&](Edge edge) { watch_edge(source, edge, visit); }) : work(visit);
}

void Collection::watch_edge(Watcher::Source source, Edge edge, Visit visit) const {
  const Address before = edge.get();
  const bool is_tracing = stage_ != Stage::settled;
  if (is_tracing) watcher_->followed(source, edge.location(), before);
  being_visited_ = before;
  visit(edge);
  being_visited_ = Address::null;
  if (edge.get() != before) watcher_->forwarded(edge.location(), before, edge.get(), is_tracing);
}

void Collection::watch_edges(Address object, Visit visit) {
  const auto watch = [&](Edge edge) { watch_edge(Watcher::Source::object, edge, visit); };
  if (stage_ == Stage::settled) return visit_edges(object, watch);
  // A visitor may scan a copy before it returns.
  if (being_visited_ != Address::null && is_forwarded(being_visited_))
    watcher_->forwarded(0, being_visited_, forwardee(being_visited_), true);
  watcher_->scanning(object);
  visit_edges(object, watch);
  watcher_->scanned(object);
}

void Collection::watch_slots_in(Address object, Span part, Visit visit) const {
  const auto watch = [&](Edge edge) { watch_edge(Watcher::Source::remembered, edge, visit); };
  for_each_slot_within(object, part, [&](Slot& slot) { visit_unless_null(slot, watch); });
}

void Collection::finish() const {
  if (stage_ != Stage::settled && (is_whole() || !weak_slots_.is_empty()))
    support::give_up(
        "the collector did not call process_references. It must, after tracing from the roots: until then weak "
        "references and the VM's weak roots are neither updated nor cleared");
}

}  // namespace gc
