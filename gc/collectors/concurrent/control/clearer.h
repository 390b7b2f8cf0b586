/// The phase after marking: clears the weak slots of doomed objects, unblocks resurrection, and publishes the
/// references that were notified.
///
/// Threads: the coordinator.
#pragma once

#include "gc/collectors/concurrent/control/phases.h"
#include "gc/collectors/concurrent/references/references.h"

namespace gc::concurrent {

class Clearer {
public:
  Clearer(Binding& binding, RootTable& roots, References& young_references, References& old_references,
          ResurrectionBlock& resurrection, const Breakpoints& breakpoints)
      : binding_(binding),
        roots_(roots),
        references_{{nullptr, &young_references, &old_references}},
        resurrection_(resurrection),
        breakpoints_(breakpoints) {}

  void process_references(Phases& cycle);

private:
  void clear_and_unblock(Phases& cycle);

  Binding& binding_;
  RootTable& roots_;
  const PerGeneration<References*> references_;
  ResurrectionBlock& resurrection_;
  const Breakpoints& breakpoints_;
};

}  // namespace gc::concurrent
