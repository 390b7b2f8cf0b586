#include "gc/heap.h"

#include "gc/barriers/barriers.h"
#include "gc/collector.h"
#include "gc/loading/choice.h"
#include "gc/object/slots.h"
#include "gc/parts/services.h"
#include "gc/parts/watcher.h"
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
}

void tag(Mutator& mutator, Slot& slot, Strength strength) {
  // Relaxed: the store that publishes the object is a release.
  slot.bits.store(first_bits(mutator, Address::null, strength), std::memory_order_relaxed);
}

}  // namespace

Heap::Heap(Binding& binding) {
  const CollectorKind& kind = chosen_collector();
  services_ = std::make_unique<Services>(binding, [this] { return usage(); });
  log_settings(services_->settings);
  collector_ = kind.make(*services_);
  barriers_ = collector_->barriers() | services_->settings.added_barriers;
  if (watcher) barriers_ = barriers_ | Barriers{.call = true, .in_new_objects = true};
  if (barriers_.cards && !collector_->card_table())
    unread_cards_ = std::make_unique<CardTable>(collector_->address_range());
  init_log.info("Barriers: {}", describe(barriers_));
  gc_log.info("Using minivm's {} collector", kind.name);
  collector_->start();
}

Heap::~Heap() { shut_down(); }

void Heap::shut_down() {
  stop();
  services_->threads.join();
}

void Heap::stop() {
  collector_->stop();
  services_->full_requests.stop();
  services_->log.close();
  services_->director.stop();
}

Cards Heap::cards() const {
  const CardTable* table = unread_cards_ ? unread_cards_.get() : collector_->card_table();
  return table ? table->cards() : Cards{};
}

void Heap::attach(Mutator& mutator) {
  mutator = {.barriers = barriers_};
  mutator.state = collector_->attach(mutator).release();
  mutator.state->listener = collector_.get();
  if (watcher) mutator.state->listener = watcher;
  mutator.state->cards = cards();
  mutator.state->heap = collector_->address_range();
}

void Heap::detach(Mutator& mutator) {
  if (mutator.state->critical_depth > 0) services_->critical_gate.leave();
  collector_->detach(mutator);
  allocated_by_detached_ += allocated_by(mutator);
  delete mutator.state;
  mutator = {};
}

void Heap::catch_up(Mutator& mutator) { collector_->catch_up(mutator); }

void Heap::record_delay(const Mutator& mutator, DelayKind kind, support::Seconds start) {
  services_->delays.record(mutator, kind, start);
}

Address Heap::allocate_slow(Mutator& mutator, std::size_t size) { return collector_->allocate_slow(mutator, size); }

void Heap::tag_weak_slots(Mutator& mutator, Address object) {
  const Shape& shape = shape_of(object);
  for (const std::uint32_t offset : shape.weak_slots) tag(mutator, slot_at(object, offset), Strength::weak_field);
  if (!shape.is_reference()) return;
  tag(mutator, slot_at(object, shape.special_offset),
      shape.kind >= ShapeKind::final_reference ? Strength::final_or_phantom : Strength::soft_or_weak);
}

void Heap::collect(Mutator& mutator) {
  if (!services_->settings.ignore_explicit_gc) collect_for_tool(mutator);
}

void Heap::collect_for_tool(Mutator& mutator) {
  const auto ask_and_wait = [&] {
    services_->full_requests.ask(true);
    collector_->full_collection_requested();
    services_->full_requests.wait();
  };
  if (collector_->stops_the_world()) return services_->delays.block(mutator, DelayKind::pause, ask_and_wait);
  services_->vm.block(mutator, ask_and_wait);
}

void Heap::collect_for_metadata() {
  services_->full_requests.ask(false);
  collector_->full_collection_requested();
}

void Heap::wait_for_full_collections(Mutator& mutator) {
  if (!services_->full_requests.is_unanswered()) return;
  services_->delays.block(mutator, DelayKind::metadata, [&] { services_->full_requests.wait(); });
}

void Heap::enter_critical(Mutator& mutator) {
  if (mutator.state->critical_depth++ == 0) services_->critical_gate.enter(mutator);
}

void Heap::leave_critical(Mutator& mutator) {
  if (--mutator.state->critical_depth == 0) services_->critical_gate.leave();
}

void Heap::enable_references(Mutator& mutator, const ReferenceLayout& layout) {
  services_->library.enable(layout);
  services_->library.advance_soft_clock(usage().used, [&](Slot& root) { return load(mutator, root); });
}

bool Heap::has_pending_references() const { return collector_->has_pending_references(); }

void Heap::wait_for_pending_references(Mutator& mutator) {
  services_->vm.block(mutator, [&] { collector_->wait_for_pending_references(); });
}

Address Heap::take_pending_references(Mutator& mutator) { return collector_->take_pending_references(mutator); }

void Heap::set_soft_max(std::size_t size) { services_->director.set_soft_max(support::Bytes{size}); }

void Heap::hint_idle() { services_->director.wake(director::Event::idle_hint); }

HeapUsage Heap::usage() const { return collector_->usage(); }

HeapStatistics Heap::statistics() const {
  const CollectionLog::Totals collections = services_->log.totals();
  const Delays::Totals delays = services_->delays.totals();
  return {.minor_collections = collections.minor_collections,
          .major_collections = collections.major_collections,
          .stalls = delays.stalls,
          .peak_used = usage().peak_used,
          .cpu_time = services_->threads.cpu_time(),
          .longest_pause = collections.longest_pause,
          .longest_delay = delays.longest,
          .pause_time = services_->director.pause_time(),
          .stall_time = collector_->stall_time() + delays.relocation_stall_time,
          .soft_max = services_->director.soft_max().count(),
          .target = services_->director.target().count()};
}

bool Heap::is_concurrent() const { return !collector_->stops_the_world(); }

Journal& Heap::journal() { return services_->journal; }

RootTable& Heap::roots() { return services_->roots; }

std::uint64_t Heap::allocated_by(const Mutator& mutator) {
  return mutator.state->taken - (mutator.buffer_end - mutator.buffer_top);
}

void Heap::prepare_for_exit() {
  stop();
  const HeapStatistics totals = statistics();
  gc_log.info(
      "Summary: {} cycles ({} minor, {} major), GC CPU {:.3f}s, longest pause {:.3f}ms, {} stalls, peak used {}M, "
      "delay_max_ms={:.3f}",
      totals.minor_collections + totals.major_collections, totals.minor_collections, totals.major_collections,
      totals.cpu_time.count(), support::in_milliseconds(totals.longest_pause), totals.stalls, totals.peak_used >> 20,
      support::in_milliseconds(totals.longest_delay));
}

}  // namespace gc
