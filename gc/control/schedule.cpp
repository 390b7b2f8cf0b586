#include "gc/control/schedule.h"

#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "support/os_cpu.h"

namespace gc {
namespace {

using director::Collection;
using director::Event;
using support::Bytes;

constexpr std::string_view kStressCause = "Stress";
constexpr std::string_view kMetadataCause = "Metadata GC Threshold";
/// Trimming walks all of malloc's memory, so it waits until the heap has shrunk by this much.
constexpr Bytes kTrimStep{16 << 20};

static_assert(director::kPageSize.count() == kPageSize && director::kAges == kOldAge + 1);

director::Generation for_director(Generation generation) {
  return generation == Generation::young ? director::Generation::young : director::Generation::old;
}

/// A run under the wrong policy is worse than none. Java code may be anywhere, so no shutdown hook runs.
[[noreturn]] void exit_for(const director::PolicyError& error) {
  fmt::print(stderr, "minivm: {}\n", error.what());
  std::fflush(nullptr);
  std::_Exit(1);
}

director::Director make_director(const Settings& settings, std::string_view cpu_source) try {
  return {settings.heap, settings.soft_max_heap, cpu_source};
} catch (const director::PolicyError& error) {
  exit_for(error);
}

}  // namespace

Schedule::Schedule(const Settings& settings, PageTable& pages, PageAllocator& allocator, StallQueue& stalls,
                   Workers& workers)
    : settings_(settings),
      pages_(pages),
      allocator_(allocator),
      stalls_(stalls),
      workers_(workers),
      director_(make_director(settings, monitor_.cpu_source())),
      soft_max_heap_(settings.soft_max_heap) {}

void Schedule::run_director() {
  auto next_tick = std::chrono::steady_clock::now() + director::kTickInterval;
  std::unique_lock lock(mutex_);
  while (!is_stopped_) {
    // System calls happen without the lock, which every mutator needs for its next page.
    const Bytes surplus = std::exchange(uncommit_due_, {});
    lock.unlock();
    give_back(surplus);
    lock.lock();
    director_wanted_.wait_until(lock, next_tick, [&] { return is_stopped_ || is_director_wanted_; });
    lock.unlock();
    const support::MachineState& machine = monitor_.read(support::uptime());
    const support::Seconds cpu = support::thread_cpu_time();
    lock.lock();

    machine_ = machine;
    director_cpu_ = cpu;
    is_director_wanted_ = false;
    if (const auto now = std::chrono::steady_clock::now(); now >= next_tick) {
      next_tick = now + director::kTickInterval;
      pending_events_.insert(Event::tick);
    }
    for (const Event event : std::exchange(pending_events_, {})) {
      consult([&](director::Reading reading) {
        if (event == Event::large_allocation) reading.request = std::exchange(largest_request_, {});
        return director_.decide(event, reading);
      });
    }
  }
}

void Schedule::give_back(Bytes surplus) {
  allocator_.uncommit(surplus.count());
  // Forwarding tables and mark stacks come from malloc, which keeps what is freed until it is told otherwise.
  untrimmed_ += surplus;
  if (surplus > Bytes{} || untrimmed_ < kTrimStep) return;
  untrimmed_ = {};
  malloc_trim(0);
}

void Schedule::stop() {
  const std::lock_guard lock(mutex_);
  read();  // for the last CPU times
  coordinator_.reset();
  is_stopped_ = true;
  director_.close_trace();
  director_wanted_.notify_all();
  coordinator_wanted_.notify_all();
  full_gc_ended_.notify_all();
}

void Schedule::page_taken(const Page& page) {
  const std::lock_guard lock(mutex_);
  if (director_.allocated(support::uptime(), Bytes{page.size})) wake_director(Event::allocation_sample);
  if (!page.is_large) return;
  // These may come by the thousand each second, so they wait for the director's next round.
  pending_events_.insert(Event::large_allocation);
  largest_request_ = std::max(largest_request_, Bytes{page.size});
}

void Schedule::thread_stalled() {
  const std::lock_guard lock(mutex_);
  is_minor_due_.store(true, std::memory_order_relaxed);
  coordinator_wanted_.notify_one();
  wake_director(Event::stall);
}

void Schedule::hint_idle() {
  const std::lock_guard lock(mutex_);
  wake_director(Event::idle_hint);
}

void Schedule::set_soft_max_heap(Bytes size) {
  const std::lock_guard lock(mutex_);
  soft_max_heap_ = size;
}

void Schedule::wake_director(Event event) {
  pending_events_.insert(event);
  is_director_wanted_ = true;
  director_wanted_.notify_one();
}

void Schedule::collect_and_wait() {
  std::unique_lock lock(mutex_);
  ++full_asked_;
  is_explicit_requested_ = true;
  coordinator_wanted_.notify_one();
  wait_for_full_collections(lock);
}

void Schedule::request_full_collection() {
  const std::lock_guard lock(mutex_);
  ++full_asked_;
  coordinator_wanted_.notify_one();
}

void Schedule::wait_for_full_collections() {
  std::unique_lock lock(mutex_);
  wait_for_full_collections(lock);
}

void Schedule::wait_for_full_collections(std::unique_lock<std::mutex>& lock) {
  const std::uint64_t ticket = full_asked_;
  full_gc_ended_.wait(lock, [&] { return full_ended_ >= ticket || is_stopped_; });
}

std::optional<Order> Schedule::wait_for_order() {
  std::unique_lock lock(mutex_);
  const auto rested = std::chrono::steady_clock::now() + std::exchange(rest_owed_, {});
  while (!is_stopped_) {
    coordinator_ = pthread_self();
    if (std::optional<Order> order = next_major()) return begin(*order);
    if (std::optional<Order> order = next_minor()) return begin(*order);
    if (!settings_.stress) {
      coordinator_wanted_.wait(lock);
    } else if (coordinator_wanted_.wait_until(lock, rested) == std::cv_status::timeout) {
      return begin(forced(was_last_major_ ? Collection::minor : Collection::major, kStressCause));
    }
  }
  return {};
}

std::optional<Order> Schedule::take_minor() {
  const std::lock_guard lock(mutex_);
  is_minor_due_.store(false, std::memory_order_relaxed);
  const std::optional<Order> order = is_stopped_ ? std::nullopt : next_minor();
  return order ? std::optional(begin(*order)) : std::nullopt;
}

std::optional<Order> Schedule::next_major() {
  const bool is_last_resort = stalls_.status().awaiting_old > 0;
  if (!is_last_resort && full_asked_ == full_begun_) return requested_major_;

  Order order = forced(Collection::major, is_last_resort           ? director::cause::kAllocationStall
                                          : is_explicit_requested_ ? director::cause::kSystemGc
                                                                   : kMetadataCause);
  order.promote_all = true;
  order.clear_soft_references = order.is_last_resort = is_last_resort;
  return order;
}

std::optional<Order> Schedule::next_minor() {
  if (stalls_.status().awaiting_young == 0) return requested_minor_;
  return forced(Collection::minor, director::cause::kAllocationStall);
}

Order Schedule::forced(Collection kind, std::string_view cause) const {
  return {.kind = kind,
          .cause = std::string(cause),
          .workers = {.young = settings_.heap.young_workers, .old = settings_.heap.old_workers}};
}

Order Schedule::begin(Order order) {
  was_last_major_ = order.is_major();
  (order.is_major() ? is_major_running_ : is_minor_running_) = true;
  if (order.is_major()) requested_major_.reset();
  if (order.is_major() && order.promote_all) {
    full_begun_ = full_asked_;
    is_explicit_requested_ = false;
  }
  if (order.is_last_resort) stalls_.last_resort_started();
  return order;
}

void Schedule::cycle_started(Generation generation, const Order& order) {
  const std::lock_guard lock(mutex_);
  const bool is_young = generation == Generation::young;
  if (is_young) {
    // Any young cycle does the work of a minor.
    requested_minor_.reset();
    is_minor_due_.store(false, std::memory_order_relaxed);
    stalls_.young_cycle_started();
    young_work_ = {};
  }
  director_.cycle_started({.generation = for_director(generation),
                           .collection = order.kind,
                           .cause = order.cause,
                           .workers = is_young ? order.workers.young : order.workers.old,
                           .is_full = order.promote_all},
                          read());
  if (settings_.stress && !is_young) request_minor(forced(Collection::minor, kStressCause));
}

void Schedule::young_work_done(const director::WorkTimes& so_far) {
  const std::lock_guard lock(mutex_);
  young_work_ = so_far;
}

void Schedule::phase_ended(Generation generation, std::string_view name, support::Seconds duration) {
  const std::lock_guard lock(mutex_);
  director_.phase_ended({for_director(generation), name, support::uptime(), duration});
}

void Schedule::pages_counted(Generation generation, std::vector<director::PageCensus::Group> groups) {
  const std::lock_guard lock(mutex_);
  director_.pages_counted({for_director(generation), std::move(groups)});
}

director::Decision Schedule::mark_ended(Generation generation, const director::MarkResult& result) {
  const std::lock_guard lock(mutex_);
  director::Decision decision =
      consult([&](const auto& reading) { return director_.mark_ended(for_director(generation), result, reading); });
  if (settings_.stress && generation == Generation::old) request_minor(forced(Collection::minor, kStressCause));
  return decision;
}

void Schedule::cycle_ended(Generation generation, const director::CycleResult& result) {
  const std::lock_guard lock(mutex_);
  consult([&](const auto& reading) { return director_.cycle_ended(for_director(generation), result, reading); });
}

void Schedule::paused(support::Seconds pause, support::Seconds total) {
  const std::lock_guard lock(mutex_);
  totals_.longest_pause = std::max(totals_.longest_pause, pause);
  totals_.pause_time += total;
  rest_owed_ += total;
}

void Schedule::collection_ended(const Order& order) {
  if (order.is_last_resort) stalls_.last_resort_ended();
  const std::lock_guard lock(mutex_);
  ++(order.is_major() ? totals_.major_collections : totals_.minor_collections);
  (order.is_major() ? is_major_running_ : is_minor_running_) = false;
  if (!order.is_major()) return;
  full_ended_ = full_begun_;
  full_gc_ended_.notify_all();
}

HeapStatistics Schedule::statistics() const {
  const std::lock_guard lock(mutex_);
  HeapStatistics totals = totals_;
  const StallQueue::Status stalled = stalls_.status();
  totals.stalls = stalled.stalls;
  totals.stall_time = stalled.time;
  totals.soft_max = soft_max_heap_.count();
  totals.target = director_.target().count();
  totals.peak_used = allocator_.usage().peak_used;
  totals.cpu_time = director_cpu_ + collector_cpu_;
  return totals;
}

void Schedule::request_minor(Order order) {
  requested_minor_ = std::move(order);
  is_minor_due_.store(true, std::memory_order_relaxed);
}

director::Decision Schedule::consult(support::FunctionRef<director::Decision(director::Reading)> ask) try {
  director::Decision decision = ask(read());
  carry_out(decision);
  return decision;
} catch (const director::PolicyError& error) {
  exit_for(error);
}

/// A running cycle keeps the workers that it started with.
void Schedule::carry_out(const director::Decision& decision) {
  uncommit_due_ = std::max(uncommit_due_, *decision.uncommit);
  if (decision.collect == Collection::none) return;
  Order order{.kind = decision.collect,
              .cause = decision.cause,
              .workers = *decision.workers,
              .promote_all = decision.promote_all,
              .clear_soft_references = decision.clear_soft_references};
  if (order.is_major()) {
    requested_major_ = std::move(order);
  } else {
    request_minor(std::move(order));
  }
  coordinator_wanted_.notify_one();
}

director::Reading Schedule::read() {
  if (coordinator_) collector_cpu_ = support::thread_cpu_time(*coordinator_) + workers_.cpu_time();
  const StallQueue::Status stalled = stalls_.status();
  return {.now = support::uptime(),
          .young_used = Bytes{pages_.used_by(Generation::young)},
          .old_used = Bytes{pages_.used_by(Generation::old)},
          .committed = Bytes{allocator_.usage().committed},
          .soft_max_heap = soft_max_heap_,
          .minor_busy = is_minor_running_ || requested_minor_ || stalled.awaiting_young > 0,
          .major_busy = is_major_running_ || requested_major_ || full_asked_ != full_ended_,
          .threads_stalled = stalled.awaiting_young + stalled.awaiting_old,
          .stalled_for_old = stalled.awaiting_old > 0,
          .young_work = young_work_,
          .process_cpu = support::process_cpu_time(),
          .gc_cpu = director_cpu_ + collector_cpu_,
          .jit_cpu = support::compiler_cpu_time(),
          .pause_time = totals_.pause_time,
          .stall_time = stalled.time,
          .machine = machine_};
}

}  // namespace gc
