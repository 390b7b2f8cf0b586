#include "gc/director/model/heap_model.h"

#include <algorithm>
#include <utility>

namespace gc::director::model {

int Outcome::count(Collection collection) const {
  const Generation last = collection == Collection::major ? Generation::old : Generation::young;
  return static_cast<int>(std::count_if(cycles.begin(), cycles.end(), [&](const FinishedCycle& cycle) {
    return cycle.collection == collection && cycle.generation == last;
  }));
}

int Outcome::count(std::string_view cause) const {
  return static_cast<int>(
      std::count_if(cycles.begin(), cycles.end(), [&](const FinishedCycle& cycle) { return cycle.cause == cause; }));
}

HeapModel::HeapModel(const HeapConfig& config, const Costs& costs)
    : config_(config),
      costs_(costs),
      director_(config, config.max_heap),
      reading_{.committed = config.initial_heap,
               .soft_max_heap = config.max_heap,
               .machine = {.cpu_capacity = static_cast<double>(config.processors)}} {}

Outcome HeapModel::run(const Load& load, Seconds duration) {
  const auto steps = static_cast<std::size_t>(std::max(1L, std::lround(duration / kStep)));
  Bytes committed;
  for (std::size_t i = 0; i < steps; ++i) {
    step(load);
    committed += reading_.committed;
  }
  outcome_.mean_committed = committed / steps;
  return std::exchange(outcome_, {});
}

void HeapModel::step(const Load& load) {
  reading_.now = ++steps_ * kStep;
  std::optional<Running>& cycle = young_ ? young_ : old_;
  const Seconds gc_cpu =
      cycle ? (cycle->work.serial + cycle->work.parallel) / (cycle->work.serial + cycle->work.in_tasks) * kStep : 0s;
  reading_.gc_cpu += gc_cpu;
  outcome_.gc_cpu += gc_cpu;
  reading_.machine.cpu_busy = reading_.process_cpu += gc_cpu + load.busy_cores * kStep;

  if (cycle && (cycle->left -= kStep) < kStep / 2) end_cycle(cycle);
  allocate(load);
  if (steps_ % std::lround(kTickInterval / kStep) == 0) decide(Event::tick);
  start_requested_collection();
}

void HeapModel::allocate(const Load& load) {
  const Bytes bytes = load.allocation_per_second.scaled(kStep.count());
  if (read().used() + bytes > config_.max_heap) return stall();
  reading_.threads_stalled = stall_collections_ = 0;
  reading_.stalled_for_old = false;

  population_.allocate(bytes, load, kStep);
  allocated_ += bytes;
  const Bytes used = read().used();
  reading_.committed = std::max(reading_.committed, used.rounded_up(kPageSize));
  outcome_.peak_used = std::max(outcome_.peak_used, used);
  if (director_.allocated(reading_.now, bytes)) decide(Event::allocation_sample);
}

void HeapModel::stall() {
  reading_.stall_time += kStep;
  outcome_.stalled += kStep;
  reading_.threads_stalled = 1;
  if (minor_ || major_) return;
  reading_.stalled_for_old = stall_collections_++ > 0;
  carry_out({.collect = reading_.stalled_for_old ? Collection::major : Collection::minor,
             .cause = std::string(cause::kAllocationStall),
             .promote_all = reading_.stalled_for_old,
             .workers = Workers{config_.young_workers, config_.old_workers}});
  decide(Event::stall);
}

void HeapModel::carry_out(const Decision& decision) {
  reading_.committed -= decision.uncommit.value_or(0_B);
  if (decision.collect != Collection::none) (decision.collect == Collection::major ? major_ : minor_) = decision;
}

void HeapModel::start_requested_collection() {
  if (young_) return;
  if (major_ && !old_) {
    minor_.reset();  // any young cycle does the work of a minor
    start_cycle(Generation::young, *major_);
  } else if (minor_) {
    start_cycle(Generation::young, *minor_);
  }
}

void HeapModel::start_cycle(Generation generation, const Decision& order) {
  const bool is_young = generation == Generation::young;
  const int workers = is_young ? order.workers->young : order.workers->old;
  const CycleStart start{generation, order.collect, order.cause, workers, order.promote_all};
  director_.cycle_started(start, read());

  const MarkResult mark = population_.start_marking(generation);
  const Seconds cost = costs_.fixed + Seconds(mark.live / costs_.marked_per_second);
  const Seconds parallel = cost * (1 - costs_.serial_share);
  const WorkTimes work{.serial = cost - parallel, .in_tasks = parallel / workers, .parallel = parallel};
  (is_young ? young_ : old_) = {start, mark, allocated_, work, work.serial + work.in_tasks};
}

void HeapModel::end_cycle(std::optional<Running>& slot) {
  Running cycle = *std::exchange(slot, std::nullopt);
  const CycleStart& start = cycle.start;
  cycle.mark.allocated_during_marking = allocated_ - cycle.allocated_before;
  const Decision marked = director_.mark_ended(start.generation, cycle.mark, read());
  carry_out(marked);

  CycleResult result = population_.sweep(start.generation, start.is_full ? 0 : marked.tenuring_threshold.value_or(0));
  result.work = cycle.work;
  outcome_.cycles.push_back({start.generation, start.collection, start.cause, reading_.now, result.reclaimed});
  carry_out(director_.cycle_ended(start.generation, result, read()));

  if (start.collection == Collection::minor) {
    minor_.reset();
  } else if (start.generation == Generation::young) {
    start_cycle(Generation::old, *major_);
  } else {
    major_.reset();
  }
}

const Reading& HeapModel::read() {
  reading_.young_used = population_.used(Generation::young);
  reading_.old_used = population_.used(Generation::old);
  reading_.minor_busy = minor_.has_value();
  reading_.major_busy = major_.has_value();
  return reading_;
}

}  // namespace gc::director::model
