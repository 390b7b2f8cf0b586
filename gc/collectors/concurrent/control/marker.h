/// The marking of a cycle, from the pause that starts it to the one that finds nothing left.
///
/// Threads: the coordinator.
#pragma once

#include "gc/collectors/concurrent/control/phases.h"
#include "gc/collectors/concurrent/control/verifier.h"
#include "gc/collectors/concurrent/memory/object_allocator.h"
#include "gc/collectors/concurrent/tracing/tracer.h"

namespace gc::concurrent {

class Marker {
public:
  Marker(Binding& binding, RootTable& roots, const TracedHeap& heap, ObjectAllocator& objects,
         References& young_references, References& old_references, ResurrectionBlock& resurrection, Verifier& verifier,
         const Breakpoints& breakpoints)
      : binding_(binding),
        roots_(roots),
        heap_(heap),
        objects_(objects),
        references_{{nullptr, &young_references, &old_references}},
        resurrection_(resurrection),
        verifier_(verifier),
        breakpoints_(breakpoints) {}

  /// A young cycle's first pause. It may start old marking too, whose roots that cycle then finds.
  void start(Phases& cycle, bool with_old);
  /// Marks until nothing is left. The pause that finds it so blocks resurrection.
  void mark(Phases& cycle);
  /// The pages that the marking has judged. Only once no weak slot is left to judge.
  std::vector<Page*> judged_pages(Generation generation);
  /// Tells a Watcher what the marking has found. After that, and before any table or page goes.
  void report_fates(Generation generation) const;
  /// Once an old cycle has cleared its marks no bit is set, and most of the tables are idle until the next.
  void release_tables();

private:
  void mark_roots(Phases& cycle);
  void drain(Phases& cycle);
  /// Collects what barriers have marked. A handshake, so every mutator has caught up afterwards.
  void flush_mutators();
  bool try_to_end(Generation generation, support::Seconds budget);
  void trace(Generation generation, support::FunctionRef<bool()> should_stop);

  Binding& binding_;
  RootTable& roots_;
  const TracedHeap heap_;
  ObjectAllocator& objects_;
  const PerGeneration<References*> references_;
  ResurrectionBlock& resurrection_;
  Verifier& verifier_;
  const Breakpoints& breakpoints_;
};

}  // namespace gc::concurrent
