#include "gc/stw/roots.h"

namespace gc {

std::unique_lock<std::mutex> Roots::freeze() {
  blocks_ = table_.blocks_to_mark();
  return table_.freeze();
}

void Roots::for_each_strong(Visit visit) {
  binding_.for_each_mutator([&](Mutator& mutator) {
    holder_ = {.mutator = &mutator};
    binding_.visit_stack(mutator, [&](Address& variable) { visit(Edge(variable)); });
  });
  for_each_in_table(false, visit);
  holder_ = {};
  for (Address& reference : pending.all()) visit(Edge(reference));
}

void Roots::for_each_weak(Visit visit) { for_each_in_table(true, visit); }

void Roots::for_each_stack_keeper(Visit visit) {
  binding_.for_each_mutator([&](Mutator& mutator) {
    holder_ = {.mutator = &mutator};
    binding_.visit_stack_keepers(mutator, [&](Slot& keeper) {
      if (!is_null(keeper)) visit(Edge(keeper, shift));
    });
  });
}

void Roots::for_each_in_table(bool is_weak, Visit visit) {
  for (RootTable::Block* block : blocks_) {
    if (block->set.is_weak != is_weak) continue;
    holder_ = {.set = &block->set};
    for (Slot& slot : block->slots)
      if (!is_null(slot)) visit(Edge(slot, shift));
  }
}

std::string Roots::name_of(Holder holder) const {
  if (holder.mutator) return "the stack of thread \"" + binding_.name_of(*holder.mutator) + '"';
  return "the roots of " + (holder.set ? holder.set->name : "pending references");
}

void Roots::weak_ones_cleared() {
  binding_.weak_roots_cleared();
  table_.delete_empty_blocks();
}

}  // namespace gc
