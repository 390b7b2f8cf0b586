#include "gc/director/model/heap_model.h"

#include <algorithm>
#include <utility>

#include "gc/director/policies/oppzgc.h"

namespace gc::director::model {
namespace {

/// What rounding may leave of a span of time.
constexpr Seconds kNegligible = 1ns;
constexpr long kStepsPerTick = 10;
static_assert(kStepsPerTick * HeapModel::kStep == kTickInterval);
/// A stall's minor and its major, and one more in case that one began with objects that have died since.
constexpr int kCollectionsBeforeFailure = 3;
// As in the collector.
constexpr double kOldTurn = 0.5;  ///< as a share of the minor before it
constexpr std::size_t kPrefaultDivisor = 16;
constexpr Bytes kMostPrefaulted = 16_MiB;

Reading first_reading(const HeapConfig& config, Bytes soft_max_heap) {
  return {.committed = config.initial_heap,
          .soft_max_heap = soft_max_heap,
          .machine = {.cpu_source = oppzgc::Options::from_flags().cpu_source,
                      .cpu_capacity = static_cast<double>(config.processors)}};
}

}  // namespace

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
      reading_(first_reading(config, config.max_heap)) {}

HeapModel::HeapModel(const HeapConfig& config, Bytes soft_max_heap, Policies policies)
    : config_(config),
      director_(config, soft_max_heap, std::move(policies), oppzgc::Options::from_flags().cpu_source),
      reading_(first_reading(config, soft_max_heap)) {}

void HeapModel::add_detail() {
  is_detailed_ = true;
  population_.count_pages();
}

Outcome HeapModel::run(const Load& load, Seconds duration, Seconds patience) {
  const long first_step = steps_;
  committed_in_steps_ = {};
  while (duration > kNegligible && !outcome_.is_out_of_memory && outcome_.stalled <= patience) {
    duration -= advance(load, duration);
    if (step_left_ < kNegligible) end_step();
  }
  outcome_.mean_committed = steps_ > first_step ? committed_in_steps_ / (steps_ - first_step) : reading_.committed;
  return std::exchange(outcome_, {});
}

Outcome HeapModel::run_system_gc(const Load& load, Seconds patience) {
  const Seconds start = reading_.now;
  system_gc_ = SystemGc::requested;
  start_requested_collection();
  while (system_gc_ != SystemGc::none && !outcome_.is_out_of_memory && outcome_.in_system_gc <= patience) {
    advance(load, kStep);
    outcome_.in_system_gc = reading_.now - start;
    if (step_left_ < kNegligible) end_step();
  }
  return std::exchange(outcome_, {});
}

Seconds HeapModel::advance(const Load& load, Seconds wanted) {
  std::optional<Running>& cycle = active_cycle();
  const double gc_cores = cycle ? cycle->cores : 0;
  const double others = load.busy_cores + load.neighbour_cores;
  const double threads = others + gc_cores + load.waiting_threads;
  // Each thread that wants a core gets an even share, and the program's waiting threads are working for it too.
  const double gc_speed = std::min(1.0, config_.processors / threads);
  const double speed =
      load.waiting_threads > 0 ? std::min(1.0, (config_.processors - gc_cores * gc_speed) / others) : gc_speed;

  const bool is_paced = pace_delay_ > kNegligible;
  Seconds& delay = is_paced ? pace_delay_ : fault_delay_;
  const bool is_delayed = delay > kNegligible;
  Seconds span = std::min(step_left_, is_delayed ? delay : wanted / speed);
  const Bytes bytes = load.allocation_per_second.scaled(speed * span.count());
  const bool is_stalled = !is_delayed && read().used() + population_.claim_for(bytes) > config_.max_heap;
  if (is_stalled) span = step_left_;
  const Seconds done = is_delayed || is_stalled ? 0s : speed * span;

  step_left_ -= span;
  reading_.now = (steps_ + 1) * kStep - step_left_;
  if (cycle) {
    cycle->left -= gc_speed * span;
    cycle->elapsed += span;
  }
  const Seconds gc_cpu = (gc_cores * gc_speed + costs_.director_cores) * span;
  outcome_.gc_cpu += gc_cpu;
  reading_.gc_cpu += gc_cpu;
  reading_.jit_cpu += load.compiler_share * load.busy_cores * done;
  reading_.process_cpu += gc_cpu + load.busy_cores * done;
  if (is_detailed_)
    run_queue_.run(span, load.waiting_threads + load.busy_cores * (1 - speed) + gc_cores * (1 - gc_speed));
  native_ = load.native;
  if (machine_) machine_->run(span, threads, config_.processors);
  neighbour_cpu_ += load.neighbour_cores * speed * span;

  if (is_delayed) {
    delay -= span;
    if (is_paced) {
      reading_.paced_time += span;
      outcome_.stalled += span;
    }
  } else if (is_stalled) {
    stall(span);
  } else {
    if (pace_) pace_delay_ = Seconds(bytes / *pace_) - span;
    allocate(bytes, load, done);
  }
  return done;
}

void HeapModel::end_step() {
  reading_.now = ++steps_ * kStep;
  step_left_ = kStep;
  committed_in_steps_ += reading_.committed;
  if (young_ && !young_->result && young_->left < (1 - costs_.marking_share) * young_->planned() + kStep / 2) {
    end_marking(*young_);
    sweep(*young_);
  }
  if (std::optional<Running>& cycle = active_cycle(); cycle && cycle->left < kStep / 2) {
    if (!cycle->advice) end_marking(*cycle);
    if (&cycle == &active_cycle()) end_cycle(cycle);
  }
  if (steps_ % kStepsPerTick == 0) decide(Event::tick);
  // A stall's own orders come first, or a policy that never rests would put them off for ever.
  if (reading_.threads_stalled == 0) start_requested_collection();
}

void HeapModel::allocate(Bytes bytes, const Load& load, Seconds duration) {
  reading_.threads_stalled = stall_collections_ = 0;
  reading_.stalled_for_old = false;
  const Bytes claimed = population_.claim_for(bytes);
  population_.allocate(bytes, load, duration);
  allocated_ += claimed;

  const Bytes used = read().used();
  outcome_.peak_used = std::max(outcome_.peak_used, used);
  const Bytes ahead =
      is_detailed_ ? std::min({used / kPrefaultDivisor, kMostPrefaulted, config_.max_heap - used}) : 0_B;
  if (const Bytes fresh = used.rounded_up(kPageSize) + ahead.rounded_down(kPageSize) - reading_.committed;
      fresh > 0_B) {
    reading_.committed += fresh;
    fault_delay_ += fresh.in_mib() * costs_.commit_delay_per_mib;
    reading_.process_cpu += fresh.in_mib() * costs_.commit_cpu_per_mib;
  }
  if (director_.allocated(reading_.now, claimed)) decide(Event::allocation_sample);
}

void HeapModel::stall(Seconds duration) {
  reading_.stall_time += duration;
  outcome_.stalled += duration;
  reading_.threads_stalled = 1;
  if (young_ || old_) return;
  outcome_.is_out_of_memory = stall_collections_ == kCollectionsBeforeFailure;
  if (outcome_.is_out_of_memory) return;
  minor_ = major_ = std::nullopt;
  reading_.stalled_for_old = stall_collections_++ > 0;
  carry_out(forced(reading_.stalled_for_old ? Collection::major : Collection::minor, cause::kAllocationStall));
  start_requested_collection();
  decide(Event::stall);
}

Decision HeapModel::forced(Collection collection, std::string_view why) const {
  return {.collect = collection,
          .cause = std::string(why),
          .promote_all = collection == Collection::major,
          .workers = Workers{config_.young_workers, config_.old_workers}};
}

void HeapModel::carry_out(const Decision& decision) {
  reading_.committed -= decision.uncommit.value_or(0_B);
  pace_ = decision.pace;
  if (!pace_) pace_delay_ = {};
  if (decision.collect != Collection::none) (decision.collect == Collection::major ? major_ : minor_) = decision;
}

void HeapModel::start_requested_collection() {
  if (young_) return;
  if (system_gc_ == SystemGc::requested && !old_) {
    system_gc_ = SystemGc::promoting;
    major_ = forced(Collection::major, cause::kSystemGc);
  }
  if (major_ && !old_) {
    minor_.reset();  // any young cycle does the work of a minor
    start_cycle(Generation::young, *major_);
  } else if (minor_ && (!old_ || reading_.now >= old_turn_end_)) {
    start_cycle(Generation::young, *minor_);
  }
}

void HeapModel::start_cycle(Generation generation, const Decision& order) {
  const bool is_young = generation == Generation::young;
  const int workers = is_young ? order.workers->young : order.workers->old;
  const CycleStart start{generation, order.collect, order.cause, workers, order.promote_all};
  director_.cycle_started(start, read());

  // The old marking starts with the major's first young one, so it does not see what that promotes.
  if (is_young && order.collect == Collection::major && !old_) old_mark_ = population_.start_marking(Generation::old);
  const MarkResult mark = is_young ? population_.start_marking(generation) : old_mark_;
  const Seconds cost =
      std::max(kStep / 2, costs_.of(is_young, mark.live.in_mib(), (mark.live + mark.garbage).in_mib()));
  const Seconds parallel = cost * (1 - costs_.serial_share);
  const WorkTimes work{
      .serial = cost - parallel + costs_.waiting, .in_tasks = parallel / workers, .parallel = parallel};
  const Seconds duration = work.serial + work.in_tasks;
  (is_young ? young_ : old_) = {start, mark, allocated_, work, cost / duration, duration};
}

void HeapModel::end_marking(Running& cycle) {
  const Generation generation = cycle.start.generation;
  cycle.mark.allocated_during_marking = allocated_ - cycle.allocated_before;
  director_.pages_counted(population_.census(generation));
  cycle.advice = director_.mark_ended(generation, cycle.mark, read());
  carry_out(*cycle.advice);
  // A last resort moves every page.
  if (cycle.start.is_full && system_gc_ < SystemGc::promoting) cycle.advice->relocation_limit = 0;
  if (generation == Generation::young || !population_.is_old_worth_moving(*cycle.advice->relocation_limit)) return;
  minor_.reset();
  start_cycle(Generation::young, *major_);
}

void HeapModel::sweep(Running& cycle) {
  const bool promotes_all = cycle.start.is_full && system_gc_ != SystemGc::collecting;
  const int threshold = promotes_all ? 0 : cycle.advice->tenuring_threshold.value_or(0);
  cycle.result = population_.sweep(cycle.start.generation, threshold, *cycle.advice->relocation_limit);
}

void HeapModel::end_cycle(std::optional<Running>& slot) {
  if (!slot->result) sweep(*slot);
  const Running cycle = *std::exchange(slot, std::nullopt);
  const CycleStart& start = cycle.start;
  CycleResult result = *cycle.result;
  const double stretch = is_detailed_ ? cycle.elapsed / cycle.planned() : 1;
  result.work = {stretch * cycle.work.serial, stretch * cycle.work.in_tasks, stretch * cycle.work.parallel};
  reading_.pause_time += costs_.pauses;
  outcome_.cycles.push_back({start.generation, start.collection, start.cause, reading_.now, result.reclaimed});
  carry_out(director_.cycle_ended(start.generation, result, read()));

  if (start.collection == Collection::minor) {
    minor_.reset();
    if (is_detailed_ || system_gc_ != SystemGc::none) old_turn_end_ = reading_.now + kOldTurn * cycle.elapsed;
  } else if (start.generation == Generation::old) {
    major_.reset();
    if (system_gc_ == SystemGc::collecting) system_gc_ = SystemGc::none;
  } else if (system_gc_ == SystemGc::promoting) {
    system_gc_ = SystemGc::collecting;
    start_cycle(Generation::young, *major_);
  } else if (!old_) {
    start_cycle(Generation::old, *major_);
  }
}

const Reading& HeapModel::read() {
  reading_.young_used = population_.used(Generation::young);
  reading_.old_used = population_.used(Generation::old);
  // The source `process` is blind to the neighbours, but for the waits that they cause.
  reading_.machine.cpu_busy = reading_.process_cpu + (sees_neighbours_ ? neighbour_cpu_ : run_queue_.reported());
  reading_.minor_busy = minor_.has_value();
  reading_.major_busy = major_.has_value() || system_gc_ != SystemGc::none;
  if (machine_) machine_->describe(resident(), reading_.machine);
  return reading_;
}

}  // namespace gc::director::model
