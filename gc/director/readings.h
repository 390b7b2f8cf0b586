/// What the collector, or a model of it, tells the director. Moments are seconds since the VM started.
///
/// A *cycle* collects one generation. A *minor* collection is one young cycle. A *major* is a young cycle and then an
/// old one, during which minors may run.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "gc/director/generation.h"
#include "gc/director/heap_config.h"
#include "support/machine.h"

namespace gc::director {

enum class Collection { none, minor, major };

/// Why a collection started, in the words of ZGC's log. A policy may invent others.
namespace cause {
inline constexpr std::string_view kTimer = "Timer";
inline constexpr std::string_view kWarmup = "Warmup";
inline constexpr std::string_view kProactive = "Proactive";
inline constexpr std::string_view kAllocationRate = "Allocation Rate";
inline constexpr std::string_view kHighUsage = "High Usage";
inline constexpr std::string_view kOpportunistic = "Opportunistic";
// The collector starts these itself.
inline constexpr std::string_view kAllocationStall = "Allocation Stall";
inline constexpr std::string_view kSystemGc = "System.gc()";
}  // namespace cause

/// Wall time, not CPU time, of one generation's own work in a cycle.
struct WorkTimes {
  Seconds serial{};    ///< outside worker tasks
  Seconds in_tasks{};  ///< inside worker tasks
  Seconds parallel{};  ///< each task's time multiplied by its workers
};

/// The state of things right now.
struct Reading {
  Seconds now{};
  Bytes young_used;
  Bytes old_used;
  Bytes committed;
  Bytes soft_max_heap;

  bool minor_busy = false;  ///< a minor has been requested and has not finished
  bool major_busy = false;  ///< likewise
  int threads_stalled = 0;
  bool stalled_for_old = false;  ///< a stalled thread has seen a minor fail and waits for a major
  WorkTimes young_work;          ///< so far in the running young cycle; only steers the resizing of its workers

  Bytes request;  ///< the size of the large object behind Event::large_allocation

  // Totals so far.
  Seconds process_cpu{};
  Seconds gc_cpu{};      ///< the collector's share of that
  Seconds jit_cpu{};     ///< the compiler's
  Seconds pause_time{};  ///< with all threads stopped
  Seconds stall_time{};  ///< with at least one thread waiting for memory
  Seconds paced_time{};  ///< with at least one thread held back by Decision::pace

  support::MachineState machine;

  Bytes used() const { return young_used + old_used; }
  Seconds held_time() const { return stall_time + paced_time; }
};

struct CycleStart {
  Generation generation = Generation::young;
  Collection collection = Collection::minor;  ///< the one that this cycle is part of
  std::string cause;                          ///< of that collection
  int workers = 1;
  bool is_full = false;  ///< the collection promotes everything first
};

/// Young objects have ages from 0 (eden) to one less than this.
inline constexpr int kAges = 16;

struct MarkResult {
  Bytes live;
  Bytes garbage;  ///< in the pages that were marked
  Bytes allocated_during_marking;
  std::array<Bytes, kAges> live_by_age{};  ///< young cycles only
};

/// What a cycle did with weak slots.
struct ReferenceWork {
  struct OfKind {
    int discovered = 0;
    int cleared = 0;
    int enqueued = 0;
  };

  std::array<OfKind, 5> by_kind{};  ///< soft, weak, final and phantom references, then `@weak` fields
  Seconds time{};
  Bytes native;
};

struct CycleResult {
  WorkTimes work;
  Bytes reclaimed;  ///< pages freed, less the bytes copied and promoted out of them
  Bytes promoted;
  int references_discovered = 0;
  int references_cleared = 0;
  ReferenceWork references;
};

}  // namespace gc::director
