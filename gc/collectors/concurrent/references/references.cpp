#include "gc/collectors/concurrent/references/references.h"

#include <algorithm>
#include <utility>

namespace gc::concurrent {
namespace {

/// References that a worker clears before it looks whether a young cycle is due. About a millisecond's work at worst.
constexpr std::size_t kClearingBatch = 8192;

}  // namespace

Discoveries& References::borrow() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    all_.push_back(std::make_unique<Discoveries>());
    all_.back()->references = pipeline_.make();
    return *all_.back();
  }
  Discoveries& discoveries = *idle_.back();
  idle_.pop_back();
  return discoveries;
}

void References::give_back(Discoveries& discoveries, ReferenceTools& tools) {
  const std::lock_guard lock(mutex_);
  final_references_.insert(final_references_.end(), discoveries.final_references.begin(),
                           discoveries.final_references.end());
  discoveries.final_references = {};
  idle_.push_back(&discoveries);
  tools.prepend(notified_, std::exchange(tools.notified, {}));
  counts_ += std::exchange(tools.counts, {});
}

bool References::queue_final_referents() {
  if (final_referents_queued_ == final_references_.size()) return false;
  const ReferenceTools tools = this->tools();
  MarkStack stack;
  for (; final_referents_queued_ < final_references_.size(); ++final_referents_queued_) {
    const Address referent = tools.read(tools.referent(final_references_[final_referents_queued_]));
    if (referent != Address::null && materials_.marks.mark_finalizable(referent))
      stack.push_back(finalizable_entry(referent));
  }
  const bool has_work = !stack.empty();
  materials_.marks.queue(materials_.generation).publish(stack);
  return has_work;
}

bool References::has_more_to_clear() const {
  const std::lock_guard lock(mutex_);
  return !std::ranges::all_of(idle_, &Discoveries::is_empty);
}

bool References::clear_some() {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find_if_not(idle_, &Discoveries::is_empty);
  if (found == idle_.end()) return false;
  Discoveries& discoveries = **found;
  idle_.erase(found);
  lock.unlock();

  ReferenceTools tools = this->tools();
  discoveries.references->process(tools, kClearingBatch);
  discoveries.fields.take(
      kClearingBatch,
      [&](Discoveries::Field ahead) {
        __builtin_prefetch(ahead.slot, 1);
        tools.prefetch_mark(ahead.object);
      },
      [&](Discoveries::Field field) {
        if (tools.is_doomed(field.object, Strength::weak_field))
          tools.clear_if_doomed(*field.slot, ReferenceKind::weak_field);
      });
  give_back(discoveries, tools);
  return true;
}

void References::retire_final_references() {
  ReferenceTools tools = this->tools();
  for (const Address reference : std::exchange(final_references_, {})) {
    // Judged as weak slots are, by the strong marks alone.
    if (!tools.is_doomed(tools.read(tools.referent(reference)), Strength::soft_or_weak)) continue;
    tools.write(tools.next(reference), reference);
    tools.notify(reference, ReferenceKind::final);
  }
  final_referents_queued_ = 0;
  give_back(borrow(), tools);
}

bool References::clear_weak_roots(RootTable& roots) {
  ReferenceTools tools = this->tools();
  bool cleared_any = false;
  for (RootTable::Block* block : roots.blocks_in_use()) {
    if (!block->set.is_weak) continue;
    for (Slot& slot : block->slots) cleared_any |= tools.clear_if_doomed(slot);
  }
  return cleared_any;
}

References::Report References::publish() {
  ReferenceTools tools = this->tools();
  pending_.add(tools, std::exchange(notified_, {}));
  Report report{.counts = std::exchange(counts_, {})};
  for (const auto& discoveries : all_) {
    report.native_bytes += discoveries->references->native_bytes() + discoveries->fields.native_bytes();
    discoveries->references->end_cycle();
    discoveries->fields.end_cycle();
  }
  return last_report_ = report;
}

}  // namespace gc::concurrent
