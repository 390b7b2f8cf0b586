/// All that the collector asks of the VM.
///
/// A mutator is *running*, and may then hold addresses, or *stopped*: blocked, in native code, or waiting at a poll.
/// The VM promises that after a pause it calls Heap::catch_up on each mutator before that mutator runs again.
#pragma once

#include <chrono>
#include <string>

#include "gc/barriers/mutator.h"
#include "gc/object/address.h"
#include "gc/object/shape.h"
#include "support/function_ref.h"

namespace gc {

class Binding {
public:
  virtual ~Binding() = default;

  /// Runs `work` on the calling collector thread while every mutator is stopped, and none can attach or detach.
  /// Returns how long it took to stop them.
  virtual std::chrono::nanoseconds pause(support::FunctionRef<void()> work) = 0;

  /// Runs Heap::catch_up and then `work` once for each attached mutator: on the mutator's own thread at its next poll,
  /// or on the calling collector thread while the mutator is held stopped. Returns when all are done.
  virtual void handshake(support::FunctionRef<void(Mutator&)> work) = 0;

  /// Lists the attached mutators. Only inside a pause.
  virtual void for_each_mutator(support::FunctionRef<void(Mutator&)> visit) = 0;

  /// Visits, once each, the live non-null addresses in a mutator's frames and handles. `visit` may change them.
  /// The caller is the mutator itself at a safepoint, or holds it stopped.
  virtual void visit_stack(Mutator& mutator, support::FunctionRef<void(Address&)> visit) = 0;

  /// Visits the weak roots whose objects a mutator's frames keep alive, as instances do with Shape::keeper.
  virtual void visit_stack_keepers(Mutator& /*mutator*/, support::FunctionRef<void(Slot&)> /*visit*/) {}

  /// Called by a running mutator: it counts as stopped while `wait` runs. This is a safepoint.
  virtual void block(Mutator& mutator, support::FunctionRef<void()> wait) = 0;

  /// Called on a collector thread after it has cleared weak roots, so that the VM can purge its tables.
  virtual void weak_roots_cleared() = 0;

  /// For logs and the verifier's reports.
  virtual std::string name_of(const Mutator& mutator) = 0;
  virtual std::string name_of(const Shape& shape) = 0;
};

}  // namespace gc
