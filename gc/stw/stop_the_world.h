/// The base of a collector that stops the program while it works. Yours provides three functions:
///
///   allocate   hands out memory, or says that there is none
///   collect    finds the live objects, and frees the rest
///   used       says how much is handed out
///
/// The base does all else: it decides when to collect, stops the threads, zeroes memory, processes references, unloads
/// classes, sizes the heap, writes the log and throws OutOfMemoryError. It never runs two of your functions at once,
/// so they need no locks; only on_store, for those who declare that barrier, runs on many threads.
///
/// docs/collectors.md is the guide, and gc/collectors/semispace.cpp the example to start from.
#pragma once

#include <optional>

#include "gc/collector.h"
#include "gc/parts/spaces/arena.h"
#include "gc/stw/collection.h"
#include "gc/stw/declaration.h"

namespace gc {

class StopTheWorld : public Collector {
public:
  explicit StopTheWorld(Services& services, Declaration declaration = {});
  ~StopTheWorld() override;

protected:
  /// At least `least` bytes and at most `wanted`, both multiples of 8, or an empty span if you have no room without a
  /// collection. The program fills a span with objects from its start, and may leave a gap at its end. If `least`
  /// equals `wanted`, it is for one object and leaves none.
  virtual Span allocate(std::size_t least, std::size_t wanted) = 0;

  /// Every thread is stopped, and has given up its span.
  virtual void collect(Collection& collection) = 0;

  /// What survived the last collection, and what has been handed out since. The base collects when this reaches the
  /// heap's target, even if you have room.
  virtual std::size_t used() const = 0;

  /// The part of that which a partial collection does not judge, for logs and beans. By default, what survived.
  virtual std::optional<std::size_t> used_by_old() const { return std::nullopt; }

  /// Where spaces get their memory. Side tables cover `arena().range()`.
  Arena& arena() { return arena_; }
  /// What used() should stay under, for now. Inside allocate() and collect().
  std::size_t target() const;
  /// Only if you declare the card barrier.
  CardTable& cards() { return *cards_; }

private:
  Barriers barriers() const final { return declaration_.barriers; }
  Span address_range() const final { return arena_.range(); }
  CardTable* card_table() final { return cards_ ? &*cards_ : nullptr; }
  bool stops_the_world() const final { return true; }

  void start() final;
  void stop() final;
  Address allocate_slow(Mutator& mutator, std::size_t size) final;
  void full_collection_requested() final;
  bool has_pending_references() const final;
  void wait_for_pending_references() final;
  Address take_pending_references(Mutator& mutator) final;
  HeapUsage usage() const final;
  void describe_memory(VisitMemory visit) const final { arena_.for_each_claimed(visit); }

  const Declaration declaration_;
  Arena arena_;
  std::optional<CardTable> cards_;
  struct Machinery;
  std::unique_ptr<Machinery> machinery_;
};

}  // namespace gc
