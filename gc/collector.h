/// The collector's parts, each declared after those that it uses. docs/collector.md tells how they work together.
///
/// Locks nest in this order: SharedPage or Schedule, then StallQueue, then PageAllocator. Schedule also comes before
/// Workers.
/// Only gc/ and its tests include this.
#pragma once

#include "gc/colour.h"
#include "gc/control/coordinator.h"
#include "gc/control/critical_gate.h"
#include "gc/control/schedule.h"
#include "gc/control/workers.h"
#include "gc/journal.h"
#include "gc/memory/object_allocator.h"
#include "gc/references/library_view.h"
#include "gc/references/pending_list.h"
#include "gc/references/references.h"
#include "gc/trace/postponed_objects.h"

namespace gc {

class Collector {
public:
  explicit Collector(Binding& vm) : binding(vm) {}

  /// For a page that holds nothing live, or whose objects have all moved.
  void free_page(Page& page);
  /// For a free granule whose memory has gone back to the system.
  void release_side_tables(const Page& granule);

  References& references(Generation generation) {
    return generation == Generation::young ? young_references : old_references;
  }

  Binding& binding;
  const Settings settings = Settings::from_flags();
  Palette palette;

  PageTable pages{settings.heap.max_heap.count()};
  PageAllocator allocator{pages, settings, [this](const Page& granule) { release_side_tables(granule); }};
  StallQueue stalls{binding, allocator, [this] { schedule.thread_stalled(); }};
  ObjectAllocator objects{binding, pages, allocator, stalls, [this](const Page& page) { schedule.page_taken(page); }};

  Marks marks{pages};
  PostponedObjects postponed{pages};
  RememberedSet remembered{pages};
  RootTable roots;
  Relocator relocator{palette, pages, allocator, remembered};

  Breakpoints breakpoints;
  ResurrectionBlock resurrection{marks};
  LibraryView library{*this};
  PendingList pending{roots};
  References young_references{*this, Generation::young};
  References old_references{*this, Generation::old};

  Journal journal{pages, allocator};
  CriticalGate critical_gate;
  Workers workers;
  Schedule schedule{settings, pages, allocator, stalls, workers};
  Coordinator coordinator{*this};
};

}  // namespace gc
