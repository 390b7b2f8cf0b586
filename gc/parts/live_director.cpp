#include "gc/parts/live_director.h"

#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "support/log.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

using director::Event;
using support::Bytes;

const support::Log uncommit_log{"gc", "heap"};

/// Trimming walks all of malloc's memory, so it waits until the heap has shrunk by this much.
constexpr Bytes kTrimStep{16 << 20};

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

LiveDirector::LiveDirector(const Settings& settings, CollectorThreads& threads)
    : settings_(settings),
      threads_(threads),
      director_(make_director(settings, monitor_.cpu_source())),
      is_observed_(director_.is_observed()),
      soft_max_(settings.soft_max_heap),
      target_(settings.soft_max_heap) {}

void LiveDirector::start(Client& client) {
  client_ = &client;
  threads_.start("gc director", [this] { run(); });
}

void LiveDirector::decide_now() {
  const std::lock_guard lock(policy_mutex_);
  consult([&](const director::Reading& reading) { return director_.decide(Event::tick, reading); });
}

void LiveDirector::stop() {
  const std::lock_guard policy_lock(policy_mutex_);
  empty_inbox();
  director_.finish(support::uptime());
  const std::lock_guard lock(inbox_mutex_);
  is_stopped_ = true;
  wanted_.notify_all();
}

void LiveDirector::run() {
  auto next_tick = std::chrono::steady_clock::now() + director::kTickInterval;
  while (true) {
    std::unique_lock lock(inbox_mutex_);
    wanted_.wait_until(lock, next_tick, [&] { return is_stopped_ || is_wanted_; });
    if (is_stopped_) return;
    is_wanted_ = false;
    const bool is_tick = std::chrono::steady_clock::now() >= next_tick;
    if (is_tick) events_.insert(Event::tick);
    const std::set<Event> events = std::exchange(events_, {});
    const Bytes request = std::exchange(largest_request_, {});
    lock.unlock();

    const auto started = std::chrono::steady_clock::now();
    const support::MachineState& machine = monitor_.read(support::uptime());
    for (const Event event : events) {
      const std::lock_guard policy_lock(policy_mutex_);
      machine_ = machine;
      consult([&](director::Reading reading) {
        if (event == Event::large_allocation) reading.request = request;
        return director_.decide(event, reading);
      });
    }
    // A policy that takes longer than a tick must still let the collector's reports in.
    const auto now = std::chrono::steady_clock::now();
    if (is_tick) next_tick = (now - started < director::kTickInterval ? started : now) + director::kTickInterval;

    lock.lock();
    const Bytes surplus = std::exchange(uncommit_due_, {});
    lock.unlock();
    give_back(surplus);
  }
}

void LiveDirector::give_back(Bytes surplus) {
  const Bytes given = surplus > Bytes{} ? client_->uncommit(surplus) : Bytes{};
  if (given > Bytes{}) uncommit_log.info("Uncommitted: {}", settings_.describe(given.count()));
  // Forwarding tables and mark stacks come from malloc, which keeps what is freed until it is told otherwise.
  untrimmed_ += given;
  if (given > Bytes{} || untrimmed_ < kTrimStep) return;
  untrimmed_ = {};
  malloc_trim(0);
}

bool LiveDirector::allocated(Bytes bytes) {
  const std::lock_guard lock(inbox_mutex_);
  if (is_stopped_) return false;
  allocations_.push_back({support::uptime(), bytes});
  unreported_ += bytes;
  return unreported_ >= until_sample_;
}

// These may come by the thousand each second, so they wait for the director's next round.
void LiveDirector::allocated_large_object(Bytes size) {
  const std::lock_guard lock(inbox_mutex_);
  events_.insert(Event::large_allocation);
  largest_request_ = std::max(largest_request_, size);
}

void LiveDirector::wake(Event event) {
  const std::lock_guard lock(inbox_mutex_);
  events_.insert(event);
  is_wanted_ = true;
  wanted_.notify_one();
}

void LiveDirector::set_soft_max(Bytes size) {
  const std::lock_guard lock(inbox_mutex_);
  soft_max_ = size;
}

Bytes LiveDirector::soft_max() const {
  const std::lock_guard lock(inbox_mutex_);
  return soft_max_;
}

Bytes LiveDirector::target() const {
  const std::lock_guard lock(inbox_mutex_);
  return target_;
}

void LiveDirector::paused(support::Seconds time) {
  const std::lock_guard lock(inbox_mutex_);
  pause_time_ += time;
}

support::Seconds LiveDirector::pause_time() const {
  const std::lock_guard lock(inbox_mutex_);
  return pause_time_;
}

void LiveDirector::observe(Observation observation) {
  if (!is_observed_) return;
  const std::lock_guard lock(inbox_mutex_);
  if (!is_stopped_) observations_.push_back(std::move(observation));
}

void LiveDirector::cycle_started(const director::CycleStart& start, support::FunctionRef<void()> prepare) {
  const std::lock_guard lock(policy_mutex_);
  prepare();
  director_.cycle_started(start, read());
}

director::Decision LiveDirector::mark_ended(director::Generation generation, const director::MarkResult& result) {
  const std::lock_guard lock(policy_mutex_);
  return consult([&](const auto& reading) { return director_.mark_ended(generation, result, reading); });
}

void LiveDirector::cycle_ended(director::Generation generation, const director::CycleResult& result) {
  const std::lock_guard lock(policy_mutex_);
  consult([&](const auto& reading) { return director_.cycle_ended(generation, result, reading); });
}

director::Decision LiveDirector::consult(support::FunctionRef<director::Decision(director::Reading)> ask) try {
  director::Decision decision = ask(read());
  if (decision.collect != director::Collection::none) client_->start_collection(decision);
  client_->set_pace(decision.pace);
  const std::lock_guard lock(inbox_mutex_);
  uncommit_due_ = std::max(uncommit_due_, *decision.uncommit);
  target_ = director_.target();
  until_sample_ = director_.bytes_until_sample();
  return decision;
} catch (const director::PolicyError& error) {
  exit_for(error);
}

director::Reading LiveDirector::read() {
  empty_inbox();
  director::Reading reading{.now = support::uptime(),
                            .soft_max_heap = soft_max(),
                            .process_cpu = support::process_cpu_time(),
                            .gc_cpu = threads_.cpu_time(),
                            .jit_cpu = support::compiler_cpu_time(),
                            .pause_time = pause_time(),
                            .machine = machine_};
  client_->describe(reading);
  return reading;
}

void LiveDirector::empty_inbox() {
  std::unique_lock lock(inbox_mutex_);
  const std::vector<Allocation> allocations = std::exchange(allocations_, {});
  const std::vector<Observation> observations = std::exchange(observations_, {});
  unreported_ = {};
  lock.unlock();

  for (const auto [time, bytes] : allocations) director_.allocated(time, bytes);
  for (const Observation& observation : observations) {
    if (const auto* phase = std::get_if<director::Phase>(&observation)) director_.phase_ended(*phase);
    if (const auto* census = std::get_if<director::PageCensus>(&observation)) director_.pages_counted(*census);
    if (const auto* delay = std::get_if<director::Delay>(&observation)) director_.delayed(*delay);
  }
}

}  // namespace gc
