#include "gc/stw/driver.h"

#include <utility>

#include "support/os_cpu.h"

namespace gc {
namespace {

using support::Bytes;

/// Several in a row, since a mistake in one often shows only in the next.
constexpr int kPartialsUnderStress = 3;

}  // namespace

void Driver::run() {
  const auto is_wanted = [&] {
    const std::lock_guard lock(mutex_);
    return requested_ || full_requests_.is_due();
  };
  while (allocator_.wait_for_work(is_wanted)) {
    const Plan plan = next_plan();
    const bool is_whole = plan.extent != Extent::partial;
    if (is_whole) full_requests_.collection_begun();
    if (!declaration_.never_collects) {
      const support::Seconds start = support::uptime();
      bool has_freed = false;
      log_.collection(is_whole, plan.cause,
                      [&](const CollectionLog::Subject& subject) { has_freed = collect(plan, subject); });
      allocator_.serve(plan.extent == Extent::last_resort && !has_freed, support::uptime() - start);
      pause_.tidy_up();
    }
    full_requests_.collection_ended();
    const std::lock_guard lock(mutex_);
    running_.reset();
  }
}

Driver::Plan Driver::next_plan() {
  const std::optional<Allocator::Demand> demand = allocator_.demand();
  const Extent needed = demand ? extent_for(*demand) : Extent::partial;
  const std::lock_guard lock(mutex_);
  Plan plan = std::exchange(requested_, {}).value_or(Plan{Extent::partial});
  if (full_requests_.is_due()) plan = {std::max(plan.extent, Extent::whole), std::string(full_requests_.cause())};
  if (demand && (plan.cause.empty() || needed > plan.extent))
    plan = {needed, demand->is_stress ? "Stress" : "Allocation Failure"};
  if (!declaration_.collects_partly) plan.extent = std::max(plan.extent, Extent::whole);
  running_ = plan.extent;
  return plan;
}

Extent Driver::extent_for(const Allocator::Demand& demand) const {
  if (demand.tried) return *demand.tried == Extent::partial ? Extent::whole : Extent::last_resort;
  if (demand.is_stress) return partials_since_whole_ < kPartialsUnderStress ? Extent::partial : Extent::whole;
  const Bytes room_after_whole = director_.target() - Bytes{live_after_whole_};
  const Bytes room_now = director_.target() - Bytes{allocator_.surviving() + demand.size};
  return room_now > room_after_whole / 2 ? Extent::partial : Extent::whole;
}

bool Driver::collect(const Plan& plan, CollectionLog::Subject subject) {
  const bool is_whole = plan.extent != Extent::partial;
  partials_since_whole_ = is_whole ? 0 : partials_since_whole_ + 1;
  subject.generation = is_whole ? director::Generation::old : director::Generation::young;
  const std::string_view title = is_whole ? "Old Generation" : "Young Generation";
  director_.cycle_started({.generation = subject.generation,
                           .collection = is_whole ? director::Collection::major : director::Collection::minor,
                           .cause = plan.cause,
                           .is_full = is_whole},
                          [] {});
  log_.cycle_started(subject, title);

  const Bytes before{allocator_.usage().used};
  const Bytes not_judged{is_whole ? 0 : allocator_.usage().old_used};
  const support::Seconds start = support::uptime();
  director::CycleResult result;
  const bool has_freed = pause_.run(subject, plan.extent, settings_.stress, result);
  result.work.serial = support::uptime() - start;

  const Bytes after{allocator_.surviving()};
  if (is_whole) live_after_whole_ = after.count();
  result.reclaimed = before - after;
  const Bytes old_after{allocator_.usage().old_used};
  result.promoted = is_whole ? Bytes{} : old_after - not_judged;
  const director::MarkResult marked{.live = after - not_judged, .garbage = result.reclaimed};
  const CollectionLog::Sizes sizes{.before = before,
                                   .after = after,
                                   .of_generation = is_whole ? after : after - old_after,
                                   .committed = Bytes{allocator_.usage().committed}};
  log_.cycle_marked(subject, marked);
  log_.cycle_ended(subject, title, result, sizes, result.work.serial);
  director_.mark_ended(subject.generation, marked);
  director_.cycle_ended(subject.generation, result);
  return has_freed;
}

void Driver::describe(director::Reading& reading) {
  const HeapUsage usage = allocator_.usage();
  reading.young_used = Bytes{usage.used - usage.old_used};
  reading.old_used = Bytes{usage.old_used};
  reading.committed = Bytes{usage.committed};
  const std::lock_guard lock(mutex_);
  const std::optional<Extent> busy = running_     ? running_
                                     : requested_ ? std::optional(requested_->extent)
                                                  : std::nullopt;
  reading.minor_busy = busy == Extent::partial;
  reading.major_busy = busy > Extent::partial || full_requests_.is_unanswered();
}

void Driver::start_collection(const director::Decision& decision) {
  const Extent extent = decision.clear_soft_references                    ? Extent::last_resort
                        : decision.collect == director::Collection::major ? Extent::whole
                                                                          : Extent::partial;
  std::unique_lock lock(mutex_);
  requested_ = Plan{extent, decision.cause};
  lock.unlock();
  allocator_.wake();
}

}  // namespace gc
