#include "gc/director/statistics.h"

namespace gc::director {
namespace {

Bytes used_by(Generation generation, const Reading& reading) {
  return generation == Generation::young ? reading.young_used : reading.old_used;
}

/// The young cycles of a full collection promote everything, so they say nothing about the next minor.
bool is_typical(Generation generation, const Cycle& cycle) { return generation == Generation::old || !cycle.is_full; }

}  // namespace

Statistics::Statistics(const HeapConfig& config, Bytes soft_max_heap, Seconds idle_window)
    : snapshot_{.config = config, .soft_max_heap = soft_max_heap, .target = soft_max_heap}, idle_cores_(idle_window) {}

bool Statistics::allocated(Seconds now, Bytes bytes) {
  snapshot_.allocated += bytes;
  snapshot_.eden += bytes;
  // Or pacing would lower the measured rate, which would start cycles later and call for more pacing.
  return allocation_rate_.add(now - snapshot_.paced_time, bytes, snapshot_.target);
}

void Statistics::cycle_started(const CycleStart& start, const Reading& reading) {
  running_cycle(start.generation) = {.collection = start.collection,
                                     .cause = start.cause,
                                     .is_full = start.is_full,
                                     .start = reading.now,
                                     .used_at_start = used_by(start.generation, reading),
                                     .heap_used_at_start = reading.used(),
                                     .allocated = snapshot_.allocated,
                                     .gc_cpu = reading.gc_cpu,
                                     .pause_time = reading.pause_time,
                                     .stall_time = reading.held_time()};
  if (start.generation == Generation::young || stops_the_world_) snapshot_.eden = {};
  if (start.collection == Collection::minor) {
    ++snapshot_.minors_since_major;
  } else if (!snapshot_.old.running) {
    snapshot_.minors_since_major = 0;
  }
  snapshot_.of(start.generation).running = true;
  snapshot_.of(start.generation).active_workers = start.workers;
}

void Statistics::mark_ended(Generation generation, const MarkResult& result, const Reading& reading) {
  running_cycle(generation).mark_end = reading.now;
  snapshot_.of(generation).last_mark = result;
  if (generation == Generation::old && stops_the_world_) snapshot_.young.last_mark = {};
  snapshot_.event_generation = generation;
}

void Statistics::cycle_ended(Generation generation, const CycleResult& result, const Reading& reading) {
  Cycle& cycle = running_cycle(generation);
  cycle.end = reading.now;
  cycle.used_at_end = used_by(generation, reading);
  cycle.heap_used_at_end = reading.used();
  cycle.allocated = snapshot_.allocated - cycle.allocated;
  cycle.gc_cpu = reading.gc_cpu - cycle.gc_cpu;
  cycle.pause_time = reading.pause_time - cycle.pause_time;
  cycle.stall_time = reading.held_time() - cycle.stall_time;
  cycle.result = result;
  if (generation == Generation::young && snapshot_.old.running) {
    Cycle& interrupted = running_cycle(Generation::old);
    interrupted.gc_cpu += cycle.gc_cpu;
    interrupted.pause_time += cycle.pause_time;
    interrupted.stall_time += cycle.stall_time;
  }

  GenerationSnapshot& state = snapshot_.of(generation);
  if (is_typical(generation, cycle)) {
    state.serial_time.add(result.work.serial.count());
    state.parallel_time.add(result.work.parallel.count());
    state.cpu_time.add(cycle.gc_cpu.count());
    state.reclaimed.add(result.reclaimed.as_double());
    if (state.cycles_finished > 0) state.interval.add((cycle.end - state.last_cycle.end).count());
  }
  state.last_workers = result.work.in_tasks > 0s ? result.work.parallel / result.work.in_tasks : state.active_workers;
  state.last_cycle = cycle;
  state.running = false;
  state.active_workers = 0;
  ++state.cycles_finished;

  if (generation == Generation::old && cycle.cause == cause::kWarmup && !snapshot_.warm()) ++snapshot_.warmup_majors;
  snapshot_.promoted += result.promoted;
  snapshot_.event_generation = generation;
}

Snapshot& Statistics::snapshot(Event event, const Reading& reading) {
  Snapshot& s = snapshot_;
  s.event = event;
  s.now = reading.now;
  s.soft_max_heap = reading.soft_max_heap;
  s.used = reading.used();
  s.request = reading.request;
  if (reading.committed > s.committed) s.last_commit = reading.now;
  s.committed = reading.committed;
  s.allocation_rate = allocation_rate_.rate();

  for (const Generation generation : {Generation::young, Generation::old}) {
    GenerationSnapshot& state = s.of(generation);
    state.used = used_by(generation, reading);
    state.since = reading.now - state.last_cycle.end;
  }
  s.young.work_so_far = s.young.running ? reading.young_work : WorkTimes{};

  s.minor_busy = reading.minor_busy;
  s.major_busy = reading.major_busy;
  s.threads_stalled = reading.threads_stalled;
  s.stalled_for_old = reading.stalled_for_old;

  s.process_cpu = reading.process_cpu;
  s.gc_cpu = reading.gc_cpu;
  s.jit_cpu = reading.jit_cpu;
  s.pause_time = reading.pause_time;
  s.stall_time = reading.stall_time;
  s.paced_time = reading.paced_time;
  s.machine = reading.machine;
  // The machine is not read afresh for a cycle's reports, where its processors would look idler than they are.
  if (event < Event::mark_end)
    s.idle_cores = idle_cores_.update(reading.now, s.machine.cpu_capacity, s.machine.cpu_busy);
  return s;
}

}  // namespace gc::director
