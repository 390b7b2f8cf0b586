/// All that a policy may know. Plain values, so that a simulator can make one and a trace can store it.
/// field_table.cpp names and explains each field for scripts and traces.
#pragma once

#include "gc/director/readings.h"
#include "gc/director/series.h"

namespace gc::director {

/// Why the policy is being asked.
enum class Event { tick, allocation_sample, large_allocation, idle_hint, stall, mark_end, cycle_end };

/// In bytes a second.
struct AllocationRate {
  double average = 0;
  double deviation = 0;
  double predicted = 0;
};

struct Cycle {
  Collection collection = Collection::none;
  std::string cause;
  bool is_full = false;
  Seconds start{};
  Seconds mark_end{};
  Seconds end{};
  Bytes used_at_start;  ///< by its generation
  Bytes used_at_end;
  Bytes heap_used_at_start;
  Bytes heap_used_at_end;
  Bytes allocated;  ///< by the program meanwhile
  // An old cycle's leave out the young cycles that ran during it.
  Seconds gc_cpu{};
  Seconds pause_time{};
  Seconds stall_time{};  ///< stalled or paced
  CycleResult result;

  Seconds duration() const { return end - start; }
};

struct GenerationSnapshot {
  Bytes used;
  bool running = false;
  int active_workers = 0;  ///< 0 unless running
  WorkTimes work_so_far;   ///< in the running cycle

  int cycles_finished = 0;
  Seconds since{};          ///< the last cycle ended, or the VM started
  double last_workers = 1;  ///< mean over the last cycle's tasks
  MarkResult last_mark;
  Cycle last_cycle;  ///< the last that finished

  DecayingSeries serial_time;    ///< seconds
  DecayingSeries parallel_time;  ///< seconds
  DecayingSeries cpu_time;       ///< seconds
  DecayingSeries reclaimed;      ///< bytes
  DecayingSeries interval;       ///< seconds between the ends of cycles

  /// A pessimistic estimate of one cycle's work, in seconds of one worker.
  double cost() const { return serial_time.bound() + parallel_time.bound(); }
};

struct Snapshot {
  static constexpr int kWarmupMajors = 3;

  Event event = Event::tick;
  Generation event_generation = Generation::young;  ///< of mark_end and cycle_end
  Seconds now{};

  HeapConfig config;
  bool has_sizing = false;       ///< -XX:HeapSizing replaces the policy's own
  bool has_old_trigger = false;  ///< likewise -XX:OldTrigger

  Bytes soft_max_heap;
  Bytes target;  ///< what the heap should stay under: the soft maximum, unless a sizing has set less
  Bytes used;
  Bytes eden;  ///< allocated since the last young cycle began
  Bytes request;
  Bytes committed;
  Seconds last_commit{};

  Bytes allocated;  ///< since the VM started
  Bytes promoted;   ///< likewise
  AllocationRate allocation_rate;

  GenerationSnapshot young;
  GenerationSnapshot old;

  bool minor_busy = false;
  bool major_busy = false;
  int warmup_majors = 0;       ///< finished, at most kWarmupMajors
  int minors_since_major = 0;  ///< since the last major began
  int threads_stalled = 0;
  bool stalled_for_old = false;

  Seconds process_cpu{};
  Seconds gc_cpu{};
  Seconds jit_cpu{};
  Seconds pause_time{};
  Seconds stall_time{};
  Seconds paced_time{};
  double idle_cores = 0;  ///< over the last ZOpportunisticDelta
  support::MachineState machine;

  GenerationSnapshot& of(Generation generation) { return generation == Generation::young ? young : old; }
  const GenerationSnapshot& of(Generation generation) const { return generation == Generation::young ? young : old; }

  /// Whether the series have a sample to go by, and whether they have had all of their warm-up.
  bool trusted() const { return warmup_majors >= 1; }
  bool warm() const { return warmup_majors >= kWarmupMajors; }

  bool ended(Generation generation) const { return event == Event::cycle_end && event_generation == generation; }

  /// What the last markings found, without counting twice what a major promoted.
  Bytes live() const { return old.last_mark.live + (young.last_mark.live - young.last_cycle.result.promoted); }
  Bytes free_below(Bytes capacity) const { return capacity - used - config.headroom(); }

  bool can_start_major() const { return !major_busy; }
  /// Young cycles run one at a time, and a major needs the young generation until its old cycle starts.
  bool can_start_minor() const { return !minor_busy && !young.running && (!major_busy || old.running); }
};

}  // namespace gc::director
