/// The scene of the tests of weak slots: one target that only weak slots hold, and collections that stop on request.
#pragma once

#include <catch2/catch.hpp>
#include <map>

#include "tests/gc/concurrent_parts.h"
#include "tests/gc/objects.h"

namespace gc::test {

using Ids = std::vector<std::int64_t>;
/// Runs on a mutator of its own.
using Action = std::function<void(Thread&)>;
/// Each action runs once, when the cycle first reaches its breakpoint.
using Script = std::map<Breakpoint, Action>;

/// These make Catch run the test case once for each value.
std::string_view each_pipeline();
Generation each_generation();
Breakpoint each_point_in_marking();

/// A target with a child, all in one generation, held by three references and the `@weak` field of a holder.
///
/// Collections run on the test's own thread, and move every page that they judge.
struct WeakWorld {
  // Identities.
  static constexpr std::int64_t kWeakId = 1;
  static constexpr std::int64_t kPhantomId = 2;
  static constexpr std::int64_t kChildId = 7;
  static constexpr std::int64_t kTargetId = 8;

  /// By default the test case runs once for each generation and each registered pipeline.
  explicit WeakWorld(Generation home = each_generation(), MockVm::Flags flags = {},
                     std::string_view pipeline = each_pipeline());

  Slot& referent(Thread& reader) const { return slot_at(load(reader, *weak), kReferent); }
  Slot& queueless_referent(Thread& reader) const { return slot_at(load(reader, *queueless), kReferent); }
  Slot& weak_field(Thread& reader) const { return slot_at(load(reader, *holder), kWeak); }
  /// The three above: those through which a program can read the target.
  std::array<Slot*, 3> slots(Thread& reader) const;
  /// Whether all of them hold the target, and it still has its child. This reads them.
  bool is_target_intact(Thread& reader) const;
  /// Whether all of them seem null to a program.
  bool is_target_lost(Thread& reader) const;
  /// How many really hold null.
  int cleared_slots(Thread& reader) const;

  Slot* root(Address object) { return vm.roots().add(thread, object); }
  Generation generation_of(Address object) const { return collector.marks.generation_of(object); }

  /// A cycle of the world's generation: a minor collection, or what System.gc() does.
  void collect(Script script = {});
  void collect_minor(Script script = {});
  /// Leaves young objects young.
  void collect_major(Script script = {});
  void collect_all(Script script = {});
  /// For an action: adds another to the running script.
  void then(Breakpoint point, Action action) { script_.emplace(point, std::move(action)); }
  /// For an action: takes one out.
  void cancel(Breakpoint point) { script_.erase(point); }
  /// For an action in an old cycle: the minor collection to which that cycle would yield there.
  void yield_to_minor(Thread& actor);

  Ids enqueued() { return library.run_handler(thread); }
  const References::Report& report() const { return collector.references(generation).last_report(); }

  const Generation generation;
  MockVm vm;
  PartsForTests collector{vm.heap()};
  Thread thread{vm};
  ReferenceLibrary library{thread};
  Slot* weak;
  Slot* phantom;
  Slot* queueless;
  Slot* holder;

private:
  void run(director::Collection kind, bool promote_all, Script script);

  Script script_;
  /// Names the pipeline and the generation in every failure.
  Catch::ScopedMessage variant_;
};

}  // namespace gc::test
