#include "lab/run/recorder.h"

#include <fmt/core.h>

#include <utility>

#include "gc/director/fields.h"

namespace lab {
namespace {

using namespace gc::director;

/// Rates over less would show the steps of pages and of the CPU clock.
constexpr double kRateWindow = 0.1;
constexpr std::size_t kMostReasons = 24;

std::vector<std::string> explain(const Decision& decision) {
  std::vector<std::string> lines;
  for (const Verdict& verdict : decision.reasons)
    if (verdict.fires && lines.size() < kMostReasons) lines.push_back(clipped(verdict.text()));
  for (const auto& [name, value] : decision.values)
    if (lines.size() < kMostReasons) lines.push_back(fmt::format("{}={:.6g}", clipped(name), value));
  return lines;
}

}  // namespace

void Recorder::decided(const Snapshot& s, const Decision& decision) {
  const double now = s.now.count();
  run_.used.add(now, s.used.in_mib());
  run_.committed.add(now, s.committed.in_mib());
  stalled_ += s.stall_time.count() - latest_.stall_time;
  if (const double paced = s.paced_time.count() - latest_.paced_time; paced > 0 && !run_.delays.is_known)
    for (Delays* kind : {&run_.stalls, &run_.paced}) kind->add(now, paced, "any thread (pacing)");
  advance_to({now, s.allocated.in_mib(), s.gc_cpu.count(), s.process_cpu.count(), s.stall_time.count(),
              s.paced_time.count(), s.pause_time.count()});
  if (s.threads_stalled == 0) end_stall();
  if (s.event == Event::cycle_end) add_cycle(s);
  for (const Generation generation : {Generation::young, Generation::old}) {
    std::optional<double>& since = running_since_[generation];
    since = s.of(generation).running ? std::optional(since.value_or(now)) : std::nullopt;
  }
  is_in_major_ = s.major_busy;
  if (!keeps_details_) return;

  add_series(s, decision);
  if (decision.collect != Collection::none)
    cause_and_why_[decision.collect == Collection::major] = {decision.cause, explain(decision)};
}

void Recorder::advance_to(const Counters& next) {
  if (const double share = 1 - run_.window.share_of(latest_.time, next.time); share > 0)
    for (const auto counter : {&Counters::allocated, &Counters::gc_cpu, &Counters::process_cpu, &Counters::pause_time})
      outside_window_.*counter += share * (next.*counter - latest_.*counter);
  latest_ = next;
}

void Recorder::add_series(const Snapshot& s, const Decision& decision) {
  const double now = latest_.time;
  if (s.event == Event::cycle_end) run_.add_point("live", now, s.live().in_mib());
  if (s.target < s.config.max_heap) run_.add_point("target", now, s.target.in_mib());
  if (const double elapsed = now - at_last_rates_.time; elapsed >= kRateWindow) {
    run_.add_point("allocation rate", now, (latest_.allocated - at_last_rates_.allocated) / elapsed);
    run_.add_point("GC CPU", now, (latest_.gc_cpu - at_last_rates_.gc_cpu) / elapsed);
    run_.add_point("idle cores", now, s.idle_cores);
    if (s.machine.resident > 0_B) run_.add_point("resident", now, s.machine.resident.in_mib());
    at_last_rates_ = latest_;
  }

  constexpr std::size_t kMostScriptSeries = 12;
  for (const auto& [name, value] : decision.values) {
    const std::string series = "script: " + name;
    if (run_.other_series.contains(series) || script_series_++ < kMostScriptSeries) run_.add_point(series, now, value);
  }
}

void Recorder::add_cycle(const Snapshot& s) {
  const GenerationSnapshot& generation = s.of(s.event_generation);
  const Cycle& cycle = generation.last_cycle;
  const bool is_major = cycle.collection == Collection::major;
  if (!is_major || s.event_generation == Generation::old)
    run_.count_collection(is_major, cycle.cause, cycle.end.count(), cycle.duration().count());

  CycleRecord record = std::exchange(running(s.event_generation), {});
  // A model has no phases.
  if (record.phases.empty()) run_.pauses.add(cycle.end.count(), cycle.pause_time.count(), "Pauses of a cycle");
  if (run_.simulated.empty() && run_.window.holds(cycle.end.count(), cycle.duration().count()))
    run_.raise_total("reference_lists_mb", cycle.result.references.native.in_mib());
  if (!keeps_details_ || !std::isfinite(cycle.duration().count())) return;

  record.time = cycle.start.count();
  record.end = cycle.end.count();
  record.generation = name_of(s.event_generation);
  record.collection = name_of(cycle.collection);
  record.cause = clipped(cycle.cause);
  record.used_before = cycle.heap_used_at_start.in_mib();
  record.used_after = cycle.heap_used_at_end.in_mib();
  if (const auto& [cause, why] = cause_and_why_[is_major]; cause == cycle.cause) record.why = why;
  record.facts = {{"live_mb", generation.last_mark.live.in_mib()},
                  {"reclaimed_mb", cycle.result.reclaimed.in_mib()},
                  {"promoted_mb", cycle.result.promoted.in_mib()},
                  {"gc_cpu_ms", support::in_milliseconds(cycle.gc_cpu)},
                  {"workers", generation.last_workers},
                  {"references_discovered", cycle.result.references_discovered},
                  {"references_cleared", cycle.result.references_cleared}};
  run_.cycles.add(std::move(record));
}

void Recorder::phase_ended(const Phase& phase) {
  run_.add_phase(running(phase.generation), phase.name, phase.end.count(), phase.duration.count());
}

void Recorder::pages_counted(const PageCensus& census) { running(census.generation).pages = census.groups; }

void Recorder::delayed(const gc::director::Delay& delay) {
  const std::string name = fmt::format("{} ({})", delay.thread, delay.kind);
  run_.delays.add(delay.end.count(), delay.duration.count(), name);
  if (delay.kind.ends_with("_stall")) run_.stalls.add(delay.end.count(), delay.duration.count(), name);
  if (delay.kind == "pacing_stall") run_.paced.add(delay.end.count(), delay.duration.count(), name);
}

void Recorder::end_stall() {
  if (stalled_ > 0 && !run_.delays.is_known) run_.stalls.add(latest_.time, stalled_, "any thread");
  stalled_ = 0;
}

void Recorder::add_unfinished_cycles() {
  const bool is_old_running = running_since_[Generation::old].has_value();
  for (const Generation generation : {Generation::young, Generation::old}) {
    const std::optional<double> since = running_since_[generation];
    if (!since) continue;
    CycleRecord record = std::exchange(running(generation), {});
    record.generation = name_of(generation);
    record.collection = generation == Generation::old || (is_in_major_ && !is_old_running) ? "major" : "minor";
    // A trace gives a cycle's cause at its end.
    record.cause = "unknown";
    run_.add_unfinished(std::move(record), *since, latest_.time);
  }
}

void Recorder::finish() {
  end_stall();
  run_.source = "trace";
  // With no snapshot, nothing is known.
  if (!run_.used.last()) return;
  add_unfinished_cycles();
  run_.end_at(latest_.time);
  run_.pauses.is_known = run_.stalls.is_known = run_.paced.is_known = true;
  if (run_.delays.is_known) run_.totals["delay_max_ms"] = 1e3 * run_.delays.longest;
  run_.totals["allocated_mb"] = latest_.allocated - outside_window_.allocated;
  run_.totals["gc_cpu_s"] = latest_.gc_cpu - outside_window_.gc_cpu;
  run_.totals["stopped_ms"] = 1e3 * (latest_.pause_time - outside_window_.pause_time);
  run_.totals["cpu_s"] = latest_.process_cpu - outside_window_.process_cpu;
}

std::string describe(const Selection& selection) {
  std::string text;
  for (const auto& [role, name] : selection.names)
    if (!name.empty()) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name_of(role), name);
  for (const auto& [name, value] : selection.arguments) text += fmt::format(", {}={}", name, value);
  return text;
}

}  // namespace lab
