#pragma once

#include "gc/object/root_table.h"
#include "gc/parts/collection_log.h"
#include "gc/parts/critical_gate.h"
#include "gc/parts/delays.h"
#include "gc/parts/full_requests.h"
#include "gc/parts/library_view.h"

namespace gc {

/// What every heap has, whatever its collector. A collector's constructor deals these out to its own parts; nothing
/// keeps the whole.
struct Services {
  /// `usage` is not called until the collector has been made.
  Services(Binding& binding, std::function<HeapUsage()> usage) : vm(binding), journal(std::move(usage)) {}

  Binding& vm;
  const Settings settings = Settings::from_flags();
  RootTable roots;
  LibraryView library{settings};
  FullRequests full_requests;
  CollectorThreads threads;
  LiveDirector director{settings, threads};
  Delays delays{vm, director};
  CriticalGate critical_gate{delays};
  Journal journal;
  CollectionLog log{vm, settings, journal, director};
};

}  // namespace gc
