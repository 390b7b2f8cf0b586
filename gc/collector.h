/// What a collector provides.
///
/// To write one that stops the program while it works, derive from gc/stw/stop_the_world.h instead, which provides all
/// of this but the algorithm. A collector that runs beside the program starts here, as collectors/concurrent/ does.
///
/// A collector is given the heap's Services (parts/services.h) when it is made. It owes the VM these things:
///
///   1. The roots are the stacks (Binding::visit_stack, which must be given each final address once) and the RootTable.
///   2. An instance keeps its class alive through Shape::keeper, and a frame through Binding::visit_stack_keepers.
///   3. Weak roots are cleared when their objects die, and then Binding::weak_roots_cleared is called, outside a pause.
///   4. Nothing moves while a mutator is in a critical section: close the CriticalGate first.
///   5. New memory is zero, and a slot of all zero bits is null.
///   6. Allocation fails only after a collection that cleared every soft reference, or in a critical section.
///
/// And it must bear in mind:
///
///   7. Buffers leave gaps, so the heap cannot be walked object by object without marks.
///   8. The header has no spare bit. A forwarding pointer overwrites the shape, and anything else needs a side table.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "gc/barriers/mutator.h"
#include "gc/parts/card_table.h"
#include "gc/parts/usage.h"
#include "support/function_ref.h"

namespace gc {

struct Services;

class Collector : public StoreListener {
public:
  virtual ~Collector() = default;

  /// What the VM must emit for it. The first call comes before any Java code runs.
  virtual Barriers barriers() const = 0;
  /// Every object lies in here.
  virtual Span address_range() const = 0;
  /// Null unless it declares cards.
  virtual CardTable* card_table() { return nullptr; }

  /// Starts its threads and the director.
  virtual void start() = 0;
  /// Has those threads end after the collection that is running. Does not wait.
  virtual void stop() = 0;

  /// The VM keeps pauses and handshakes away meanwhile. The first may return state of a derived type.
  virtual std::unique_ptr<MutatorState> attach(Mutator& /*mutator*/) { return std::make_unique<MutatorState>(); }
  virtual void detach(Mutator& /*mutator*/) {}
  /// After each pause, before the mutator runs again.
  virtual void catch_up(Mutator& /*mutator*/) {}

  /// Gives `size` zeroed bytes when the mutator's buffer has too few, or null. It may replace the buffer. A safepoint.
  virtual Address allocate_slow(Mutator& mutator, std::size_t size) = 0;
  /// Services::full_requests has a new one.
  virtual void full_collection_requested() = 0;
  /// Whether the thread that calls System.gc() is stopped by the collection, and does not merely wait for it.
  virtual bool stops_the_world() const = 0;

  /// The references that wait for the class library's Reference Handler, linked through their `discovered` fields.
  virtual bool has_pending_references() const = 0;
  virtual void wait_for_pending_references() = 0;
  virtual Address take_pending_references(Mutator& mutator) = 0;

  /// For any thread, at any time.
  virtual HeapUsage usage() const = 0;
  /// Whether only a major collection judges the object, for allocation profiles. Empty if it does not say, and then for
  /// every object. Mutators call it, many at once.
  virtual std::optional<bool> is_old(Address /*object*/) const { return std::nullopt; }
  /// How long at least one thread has been stalled for memory.
  virtual support::Seconds stall_time() const { return {}; }
  /// Lists the memory in use, for the page map of `minivm-lab watch`. For any thread, at any time.
  using VisitMemory = support::FunctionRef<void(Span span, std::string_view space)>;
  virtual void describe_memory(VisitMemory /*visit*/) const {}
};

/// A way to make a collector, by the name that -XX:Collector takes.
struct CollectorKind {
  using Factory = std::unique_ptr<Collector> (*)(Services&);

  /// Enters it in the list.
  CollectorKind(std::string_view name, Factory make);
  CollectorKind(const CollectorKind&) = delete;

  /// The latest to be entered, which leads to all the others.
  static const CollectorKind* latest();

  std::string_view name;
  Factory make;
  const CollectorKind* previous;
};

/// A global of this type is the one line that adds a collector.
template <class Kind>
struct RegisterCollector : CollectorKind {
  explicit RegisterCollector(std::string_view name)
      : CollectorKind(
            name, [](Services& services) -> std::unique_ptr<Collector> { return std::make_unique<Kind>(services); }) {}
};

}  // namespace gc
