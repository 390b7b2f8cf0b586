#include "gc/heap.h"

#include "gc/barriers.h"
#include "gc/collector.h"
#include "gc/mutator_state.h"
#include "gc/slots.h"
#include "support/log.h"

namespace gc {
namespace {

const support::Log gc_log{"gc"};
const support::Log init_log{"gc", "init"};

void log_settings(const Settings& settings) {
  init_log.info("CPUs: {} available", settings.heap.processors);
  init_log.info("Min Capacity: {:.0f}M", settings.heap.min_heap.in_mib());
  init_log.info("Initial Capacity: {:.0f}M", settings.heap.initial_heap.in_mib());
  init_log.info("Max Capacity: {:.0f}M", settings.heap.max_heap.in_mib());
  init_log.info("Soft Max Capacity: {:.0f}M", settings.soft_max_heap.in_mib());
  init_log.info("Pre-touch: {}", settings.pretouch ? "Enabled" : "Disabled");
  init_log.info("GC Workers for Old Generation: {}", settings.heap.old_workers);
  init_log.info("GC Workers for Young Generation: {}", settings.heap.young_workers);
  init_log.info("Reference Pipeline: {}", settings.pipeline->name);
  init_log.info("Weak Clearing in Young Generation: {}", settings.clear_weak_in_young ? "Enabled" : "Disabled");
  gc_log.info("Using minivm's concurrent generational collector");
}

/// Weak loads start to need care only in a pause, and every mutator catches up after one.
void give_masks(const Collector& collector, Mutator& mutator) {
  collector.palette.give_masks_to(mutator);
  const bool needs_care = collector.marks.is_any_running() || collector.resurrection.is_any_raised();
  if (!needs_care) mutator.load_bad &= ~kTagMask;
}

void tag(Mutator& mutator, Slot& slot, Strength strength) {
  // Relaxed: the store that publishes the object is a release.
  slot.bits.store(mutator.store_good | std::uint64_t(strength), std::memory_order_relaxed);
}

}  // namespace

Heap::Heap(Binding& binding) : collector_(std::make_unique<Collector>(binding)) {
  log_settings(collector_->settings);
  collector_->coordinator.start();
}

Heap::~Heap() { collector_->coordinator.stop(); }

void Heap::attach(Mutator& mutator) {
  mutator = {.state = new Mutator::State{.collector = *collector_}};
  give_masks(*collector_, mutator);
}

void Heap::detach(Mutator& mutator) {
  if (mutator.state->critical_depth > 0) collector_->critical_gate.leave();
  collector_->marks.flush(mutator.state->marked);
  allocated_by_detached_ += allocated_by(mutator);
  delete mutator.state;
  mutator = {};
}

// A stack has one colour, that of the mutator's masks. It is at most one flip of each kind behind, because every
// young mark begins with a handshake.
void Heap::catch_up(Mutator& mutator) {
  Collector& collector = *collector_;
  const std::uint64_t colour = mutator.store_good;
  give_masks(collector, mutator);
  if (colour == mutator.store_good) return;

  const bool mark_started = collector.palette.is_earlier_epoch(colour);
  if (mark_started) ObjectAllocator::retire_buffer(mutator);
  collector.binding.visit_stack(mutator, [&](Address& address) {
    address = collector.relocator.resolve(coloured(address, colour));
    if (mark_started) collector.marks.keep_alive(mutator.state->marked, address);
  });
  if (mark_started && collector.marks.is_running(Generation::old))
    collector.binding.visit_stack_keepers(mutator, [&](Slot& keeper) { load_if_alive(mutator, keeper); });
}

Address Heap::allocate_slow(Mutator& mutator, std::size_t size) { return collector_->objects.allocate(mutator, size); }

void Heap::tag_weak_slots(Mutator& mutator, Address object) {
  const Shape& shape = shape_of(object);
  for (const std::uint32_t offset : shape.weak_slots) tag(mutator, slot_at(object, offset), Strength::weak_field);
  if (!shape.is_reference()) return;
  tag(mutator, slot_at(object, shape.special_offset),
      shape.kind >= ShapeKind::final_reference ? Strength::final_or_phantom : Strength::soft_or_weak);
}

void Heap::collect(Mutator& mutator) {
  if (collector_->settings.ignore_explicit_gc) return;
  collector_->binding.block(mutator, [&] { collector_->schedule.collect_and_wait(); });
}

void Heap::collect_for_metadata() { collector_->schedule.request_full_collection(); }

void Heap::wait_for_full_collections(Mutator& mutator) {
  collector_->binding.block(mutator, [&] { collector_->schedule.wait_for_full_collections(); });
}

void Heap::enter_critical(Mutator& mutator) {
  if (mutator.state->critical_depth++ == 0) collector_->critical_gate.enter(collector_->binding, mutator);
}

void Heap::leave_critical(Mutator& mutator) {
  if (--mutator.state->critical_depth == 0) collector_->critical_gate.leave();
}

void Heap::enable_references(const ReferenceLayout& layout) { collector_->library.enable(layout); }

bool Heap::has_pending_references() const { return !collector_->pending.is_empty(); }

void Heap::wait_for_pending_references(Mutator& mutator) {
  collector_->binding.block(mutator, [&] { collector_->pending.wait(); });
}

Address Heap::take_pending_references(Mutator& mutator) { return collector_->pending.take(mutator); }

void Heap::set_soft_max(std::size_t size) { collector_->schedule.set_soft_max_heap(support::Bytes{size}); }

void Heap::hint_idle() { collector_->schedule.hint_idle(); }

HeapUsage Heap::usage() const {
  const PageAllocator::Usage usage = collector_->allocator.usage();
  return {.used = usage.used, .committed = usage.committed, .max = collector_->settings.heap.max_heap.count()};
}

HeapStatistics Heap::statistics() const { return collector_->schedule.statistics(); }

Journal& Heap::journal() { return collector_->journal; }

std::uint64_t Heap::allocated_by(const Mutator& mutator) {
  return mutator.state->taken - (mutator.buffer_end - mutator.buffer_top);
}

void Heap::prepare_for_exit() {
  collector_->schedule.stop();
  const HeapStatistics totals = statistics();
  gc_log.info(
      "Summary: {} cycles ({} minor, {} major), GC CPU {:.3f}s, longest pause {:.3f}ms, {} stalls, peak used {}M",
      totals.minor_collections + totals.major_collections, totals.minor_collections, totals.major_collections,
      totals.cpu_time.count(), support::in_milliseconds(totals.longest_pause), totals.stalls, totals.peak_used >> 20);
}

}  // namespace gc
