/// The collector's front door: allocation, collection on request, and the pending list of references.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "gc/barriers/mutator.h"
#include "gc/binding.h"
#include "gc/object/address.h"
#include "gc/object/reference_layout.h"
#include "gc/object/shape.h"
#include "gc/parts/delay_kind.h"
#include "gc/parts/usage.h"

namespace gc {

class CardTable;
class Collector;
class Journal;
class RootTable;
struct Services;

class Heap {
public:
  /// Reserves the heap and starts the collector's threads, as the flags say.
  explicit Heap(Binding& binding);
  ~Heap();
  /// Waits for the running collection, and ends the collector's threads. A second call does nothing.
  void shut_down();

  /// What every tier must emit: the collector's barriers, and those of -XX:Barriers.
  Barriers barriers() const { return barriers_; }
  Cards cards() const;

  /// The VM keeps pauses and handshakes away while it calls these two.
  void attach(Mutator& mutator);
  void detach(Mutator& mutator);

  /// Brings a mutator's masks and stack up to date with the latest pause. Cheap when they already are.
  void catch_up(Mutator& mutator);
  /// A program thread has been held for the collector's sake from `start` until now.
  void record_delay(const Mutator& mutator, DelayKind kind, support::Seconds start);

  /// Gives `size` zeroed bytes (a multiple of kObjectAlignment), or null if no collection can free that much.
  /// A safepoint. Before the next one the caller must write the header and length, and call tag_weak_slots if the
  /// shape has tagged slots.
  Address allocate(Mutator& mutator, std::size_t size) {
    if (size > mutator.buffer_end - mutator.buffer_top) [[unlikely]]
      return allocate_slow(mutator, size);
    const Address object{mutator.buffer_top};
    mutator.buffer_top += size;
    return object;
  }
  static void tag_weak_slots(Mutator& mutator, Address object);

  /// System.gc(): returns once a whole cycle of both generations has cleared and published its references.
  void collect(Mutator& mutator);
  /// The same for a diagnostic command, which -XX:+DisableExplicitGC does not stop.
  void collect_for_tool(Mutator& mutator);
  /// Has such a cycle start soon, because classes have piled up. Does not wait.
  void collect_for_metadata();
  /// Returns once the cycles that those have asked for so far have ended.
  void wait_for_full_collections(Mutator& mutator);

  /// Between these no object moves, even while the mutator is stopped. They nest. Entering is a safepoint.
  void enter_critical(Mutator& mutator);
  void leave_critical(Mutator& mutator);

  /// Until this is called, every referent is strong. The layout's roots must last while collections run.
  void enable_references(Mutator& mutator, const ReferenceLayout& layout);
  bool has_pending_references() const;
  /// A safepoint.
  void wait_for_pending_references(Mutator& mutator);
  Address take_pending_references(Mutator& mutator);

  /// `size` is positive, and at most the maximum.
  void set_soft_max(std::size_t size);
  /// Tells the policy that this is a good moment to collect.
  void hint_idle();

  bool is_concurrent() const;
  bool has_generations() const { return usage().has_generations; }
  HeapUsage usage() const;
  HeapStatistics statistics() const;
  Journal& journal();
  RootTable& roots();
  /// The bytes of all the objects that it has allocated since it attached.
  static std::uint64_t allocated_by(const Mutator& mutator);
  /// The sum of that over the mutators that have detached. It does not change during a handshake.
  std::uint64_t allocated_by_detached() const { return allocated_by_detached_; }

  /// Before the process exits: starts no more cycles and writes the closing log lines. Does not wait for a cycle.
  void prepare_for_exit();

  Collector& collector() { return *collector_; }

private:
  Address allocate_slow(Mutator& mutator, std::size_t size);
  void stop();

  std::unique_ptr<Services> services_;
  std::unique_ptr<Collector> collector_;
  Barriers barriers_;
  std::unique_ptr<CardTable> unread_cards_;               ///< for a card barrier that only -XX:Barriers asks for
  std::atomic<std::uint64_t> allocated_by_detached_ = 0;  ///< written while the VM keeps handshakes away
};

}  // namespace gc
