/// All that the collector asks of the VM.
///
/// A mutator is *running*, and may then hold addresses, or *stopped*: blocked, in native code, or waiting at a poll.
/// The VM promises that after a pause it calls Heap::catch_up on each mutator before that mutator runs again.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "gc/barriers/mutator.h"
#include "gc/object/address.h"
#include "gc/object/shape.h"
#include "support/function_ref.h"

namespace gc {

/// What Binding::update_stack does to each reference. It is destroyed after the last.
/// Threads: any, one at a time.
class StackUpdate {
public:
  virtual ~StackUpdate() = default;
  virtual void visit(Address& address) = 0;
  virtual void visit_keeper(Slot& keeper) = 0;
};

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

  /// Both of those, for Heap::catch_up. The VM may leave deep frames until the mutator returns to them, but no longer
  /// than until the work of the next pause or handshake.
  virtual void update_stack(Mutator& mutator, std::unique_ptr<StackUpdate> update) {
    visit_stack(mutator, [&](Address& address) { update->visit(address); });
    visit_stack_keepers(mutator, [&](Slot& keeper) { update->visit_keeper(keeper); });
  }
  /// Does what has been left so far, while the mutators run. Call it before a pause, which would otherwise have to.
  virtual void finish_stack_updates() {}

  /// Called by a running mutator: it counts as stopped while `wait` runs. This is a safepoint.
  virtual void block(Mutator& mutator, support::FunctionRef<void()> wait) = 0;

  /// Called on a collector thread after it has cleared weak roots, so that the VM can purge its tables.
  virtual void weak_roots_cleared() = 0;

  /// For logs and the verifier's reports.
  virtual std::string name_of(const Mutator& mutator) = 0;
  virtual std::string name_of(const Shape& shape) = 0;
  /// `layout` is what shape_of() gives for an object with `shape` in its header.
  virtual std::string name_of_field(const Shape& shape, const Shape& /*layout*/, std::size_t offset) {
    return "offset " + std::to_string(offset) + " of " + name_of(shape);
  }
};

}  // namespace gc
