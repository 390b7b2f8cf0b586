#include "gc/director/director.h"

#include <algorithm>

#include "gc/director/policies/oppzgc.h"
#include "gc/director/trace/writer.h"
#include "support/log.h"

namespace gc::director {
namespace {

const support::Log director_log{"gc", "director"};
const support::Log sizing_log{"gc", "ergo", "heap"};
const support::Log script_log{"gc", "script"};

/// /proc/stat counts in steps of 10 ms, which over 20 ms would be half a core.
constexpr Seconds kLeastSystemWindow = 100ms;

Seconds idle_window(std::string_view cpu_source) {
  return std::max(oppzgc::Options::from_flags().delta, cpu_source == "system" ? kLeastSystemWindow : 0s);
}

void log_decision(const Decision& decision) {
  if (director_log.enabled(support::Level::debug))
    for (const Verdict& verdict : decision.reasons) director_log.debug("Rule {}", verdict.text());
  for (const auto& [name, value] : decision.values) script_log.debug("{}={:.10g}", name, value);
  for (const std::string& note : decision.sizing_notes) sizing_log.debug("{}", note);
  if (decision.target) sizing_log.info("Heap target: {:.0f}M", decision.target->in_mib());

  if (const auto& workers = decision.workers) {
    if (decision.collect == Collection::none) {
      director_log.debug("ZGC would resize to {} young and {} old workers", workers->young, workers->old);
    } else {
      director_log.debug("Start {} ({}) with {} young and {} old workers",
                         decision.collect == Collection::major ? "Major" : "Minor", decision.cause, workers->young,
                         workers->old);
    }
  }
  if (decision.tenuring_threshold) director_log.debug("Tenuring threshold {}", *decision.tenuring_threshold);
  if (decision.pace) director_log.debug("Pace {:.0f}M/s", decision.pace->in_mib());
  if (decision.uncommit > 0_B) director_log.debug("Uncommit {:.0f}M", decision.uncommit->in_mib());
}

}  // namespace

Director::Director(const HeapConfig& config, Bytes soft_max_heap, std::string_view cpu_source)
    : Director(config, soft_max_heap, Selection::from_flags(), cpu_source) {}

Director::Director(const HeapConfig& config, Bytes soft_max_heap, const Selection& selection,
                   std::string_view cpu_source)
    : Director(config, soft_max_heap, selection.make(), cpu_source) {
  selection.log();
  trace_ = trace::Writer::from_flags(selection);
  if (trace_) add_observer(*trace_);
}

Director::Director(const HeapConfig& config, Bytes soft_max_heap, Policies policies, std::string_view cpu_source)
    : statistics_(config, soft_max_heap, idle_window(cpu_source)),
      heuristics_(std::move(policies)),
      target_(soft_max_heap) {}

Director::~Director() = default;

Decision Director::decide(Event event, const Reading& reading) try {
  Snapshot& snapshot = statistics_.snapshot(event, reading);
  Decision decision = heuristics_.decide(snapshot);
  target_ = snapshot.target;
  log_decision(decision);
  for (Observer* observer : observers_) observer->decided(snapshot, decision);
  return decision;
} catch (const PolicyError&) {
  close_trace();
  throw;
}

Decision Director::mark_ended(Generation generation, const MarkResult& result, const Reading& reading) {
  statistics_.mark_ended(generation, result, reading);
  return decide(Event::mark_end, reading);
}

Decision Director::cycle_ended(Generation generation, const CycleResult& result, const Reading& reading) {
  statistics_.cycle_ended(generation, result, reading);
  return decide(Event::cycle_end, reading);
}

void Director::phase_ended(const Phase& phase) {
  for (Observer* observer : observers_) observer->phase_ended(phase);
}

void Director::pages_counted(const PageCensus& census) {
  for (Observer* observer : observers_) observer->pages_counted(census);
}

void Director::delayed(const Delay& delay) {
  for (Observer* observer : observers_) observer->delayed(delay);
}

void Director::finish(Seconds now) {
  if (trace_) trace_->finish(now);
  close_trace();
}

void Director::close_trace() {
  std::erase(observers_, trace_.get());
  trace_.reset();
}

support::MachineMonitor monitor_from_flags() {
  const std::string wanted = oppzgc::Options::from_flags().cpu_source;
  support::MachineMonitor monitor(wanted);
  if (monitor.cpu_source() != wanted)
    fmt::print(stderr, "minivm: warning: this system has no CPU source {}; using {}\n", wanted, monitor.cpu_source());
  return monitor;
}

}  // namespace gc::director
