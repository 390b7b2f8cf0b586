#include "gc/references/references.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "gc/collector.h"

namespace gc {
namespace {

/// References that a worker clears before it looks whether a young cycle is due. About a millisecond's work at worst.
constexpr std::size_t kClearingBatch = 8192;

}  // namespace

void References::start_discovery(bool clear_all_soft) {
  layout_ = collector_.library.layout();
  soft_cutoff_ms_ = clear_all_soft ? std::numeric_limits<std::int64_t>::max() : collector_.library.soft_cutoff_ms();
}

bool References::may_discover(Address reference, const Shape& shape) const {
  // A reference with no queue at all is still being constructed.
  if (!layout_ || is_null(slot_at(reference, layout_->queue_offset))) return false;
  switch (shape.kind) {
    case ShapeKind::soft_reference:
      return field_at<std::atomic<std::int64_t>>(reference, layout_->timestamp_offset).load(std::memory_order_relaxed) <
             soft_cutoff_ms_;
    case ShapeKind::final_reference:
      // Once `next` is set the finalizer is due, and the referent must last until it has run.
      return generation_ == Generation::old && is_null(slot_at(reference, layout_->next_offset));
    default: return true;
  }
}

Discoveries& References::borrow() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    all_.push_back(std::make_unique<Discoveries>());
    all_.back()->references = collector_.settings.pipeline->make();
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
    if (referent != Address::null && collector_.marks.mark_finalizable(referent))
      stack.push_back(finalizable_entry(referent));
  }
  const bool has_work = !stack.empty();
  collector_.marks.queue(generation_).publish(stack);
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

bool References::clear_weak_roots() {
  ReferenceTools tools = this->tools();
  bool cleared_any = false;
  for (RootTable::Block* block : collector_.roots.blocks_in_use()) {
    if (!block->is_weak) continue;
    for (Slot& slot : block->slots) cleared_any |= tools.clear_if_doomed(slot);
  }
  return cleared_any;
}

References::Report References::publish() {
  ReferenceTools tools = this->tools();
  collector_.pending.add(tools, std::exchange(notified_, {}));
  Report report{.counts = std::exchange(counts_, {})};
  for (const auto& discoveries : all_) {
    report.native_bytes += discoveries->references->native_bytes() + discoveries->fields.native_bytes();
    discoveries->references->end_cycle();
    discoveries->fields.end_cycle();
  }
  return last_report_ = report;
}

}  // namespace gc
