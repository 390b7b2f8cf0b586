#include "gc/collectors/concurrent/control/schedule.h"

#include <utility>

namespace gc::concurrent {
namespace {

using director::Collection;
using support::Bytes;

constexpr std::string_view kStressCause = "Stress";

static_assert(director::kPageSize.count() == kPageSize && director::kAges == kOldAge + 1);

}  // namespace

void Schedule::stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  coordinator_wanted_.notify_all();
}

void Schedule::wake() {
  const std::lock_guard lock(mutex_);
  coordinator_wanted_.notify_one();
}

void Schedule::thread_stalled() {
  const std::lock_guard lock(mutex_);
  is_minor_due_.store(true, std::memory_order_relaxed);
  coordinator_wanted_.notify_one();
  director_.wake(director::Event::stall);
}

std::optional<Order> Schedule::wait_for_order() {
  std::unique_lock lock(mutex_);
  const support::Seconds pause_time = director_.pause_time();
  const auto rested = std::chrono::steady_clock::now() + (pause_time - std::exchange(pause_time_rested_, pause_time));
  while (!is_stopped_) {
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
  if (!is_last_resort && !full_requests_.is_due()) return requested_major_;

  Order order = forced(Collection::major, is_last_resort ? director::cause::kAllocationStall : full_requests_.cause());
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
  if (order.is_major() && order.promote_all) full_requests_.collection_begun();
  if (order.is_last_resort) stalls_.last_resort_started();
  return order;
}

// Any young cycle does the work of a minor.
void Schedule::young_cycle_started() {
  const std::lock_guard lock(mutex_);
  requested_minor_.reset();
  is_minor_due_.store(false, std::memory_order_relaxed);
  stalls_.young_cycle_started();
  young_work_ = {};
}

void Schedule::young_work_done(const director::WorkTimes& so_far) {
  const std::lock_guard lock(mutex_);
  young_work_ = so_far;
}

void Schedule::old_work_begins() {
  const std::lock_guard lock(mutex_);
  if (settings_.stress) request_minor(forced(Collection::minor, kStressCause));
}

void Schedule::collection_ended(const Order& order) {
  if (order.is_last_resort) stalls_.last_resort_ended();
  const std::lock_guard lock(mutex_);
  (order.is_major() ? is_major_running_ : is_minor_running_) = false;
  if (order.is_major()) full_requests_.collection_ended();
}

void Schedule::request_minor(Order order) {
  requested_minor_ = std::move(order);
  is_minor_due_.store(true, std::memory_order_relaxed);
}

void Schedule::describe(director::Reading& reading) {
  const std::lock_guard lock(mutex_);
  const StallQueue::Status stalled = stalls_.status();
  reading.young_used = Bytes{pages_.used_by(Generation::young)};
  reading.old_used = Bytes{pages_.used_by(Generation::old)};
  reading.committed = Bytes{allocator_.usage().committed};
  reading.minor_busy = is_minor_running_ || requested_minor_ || stalled.awaiting_young > 0;
  reading.major_busy = is_major_running_ || requested_major_ || full_requests_.is_unanswered();
  reading.threads_stalled = stalled.awaiting_young + stalled.awaiting_old;
  reading.stalled_for_old = stalled.awaiting_old > 0;
  reading.young_work = young_work_;
  reading.stall_time = stalled.time;
  reading.paced_time = pacer_.time();
}

/// A running cycle keeps the workers that it started with.
void Schedule::start_collection(const director::Decision& decision) {
  Order order{.kind = decision.collect,
              .cause = decision.cause,
              .workers = *decision.workers,
              .promote_all = decision.promote_all,
              .clear_soft_references = decision.clear_soft_references};
  const std::lock_guard lock(mutex_);
  // A stall or System.gc() may have begun one while the policy was deciding.
  if (order.is_major() ? is_major_running_ : is_minor_running_) return;
  if (order.is_major()) {
    requested_major_ = std::move(order);
  } else {
    request_minor(std::move(order));
  }
  coordinator_wanted_.notify_one();
}

Bytes Schedule::uncommit(Bytes surplus) { return Bytes{allocator_.uncommit(surplus.count())}; }

}  // namespace gc::concurrent
