#include "tests/gc/weak_world.h"

#include <algorithm>

namespace gc::test {

using director::Collection;

std::string_view each_pipeline() { return GENERATE(from_range(pipeline_kinds())).name; }
Generation each_generation() { return GENERATE(Generation::young, Generation::old); }
Breakpoint each_point_in_marking() { return GENERATE(Breakpoint::marking_started, Breakpoint::marking_idle); }

WeakWorld::WeakWorld(Generation home, MockVm::Flags flags, std::string_view pipeline)
    : generation(home),
      vm({{"WeakRefPipeline", pipeline}, {"ZTenuringThreshold", "15"}, {"ConcGCThreads", "1"}}, flags),
      variant_(Catch::MessageBuilder("INFO", CATCH_INTERNAL_LINEINFO, Catch::ResultWas::Info)
               << "pipeline " << collector.options.pipeline->name
               << (home == Generation::young ? ", young" : ", old")) {
  Address& target = thread.hold();
  prepend_node(thread, target, kChildId);
  prepend_node(thread, target, kTargetId);
  weak = root(library.make(thread, shapes().weak, target, true, kWeakId));
  phantom = root(library.make(thread, shapes().phantom, target, true, kPhantomId));
  queueless = root(library.make(thread, shapes().weak, target, false));
  holder = root(new_node(thread, 0));
  store(thread, weak_field(thread), target);
  collect();
  REQUIRE(generation_of(target) == generation);
  target = Address::null;
}

std::array<Slot*, 3> WeakWorld::slots(Thread& reader) const {
  return {&referent(reader), &queueless_referent(reader), &weak_field(reader)};
}

bool WeakWorld::is_target_intact(Thread& reader) const {
  return std::ranges::all_of(slots(reader), [&](Slot* slot) {
    const Address target = load(reader, *slot);
    return target != Address::null && id_of(target) == kTargetId && id_of(get(reader, target, kLeft)) == kChildId;
  });
}

bool WeakWorld::is_target_lost(Thread& reader) const {
  return std::ranges::all_of(slots(reader), [&](Slot* slot) {
    return refers_to(reader, *slot, Address::null) && load(reader, *slot) == Address::null;
  });
}

int WeakWorld::cleared_slots(Thread& reader) const {
  return int(std::ranges::count_if(slots(reader), [](Slot* slot) { return is_null(*slot); }));
}

void WeakWorld::collect(Script script) {
  generation == Generation::young ? collect_minor(std::move(script)) : collect_all(std::move(script));
}

void WeakWorld::collect_minor(Script script) { run(Collection::minor, false, std::move(script)); }
void WeakWorld::collect_major(Script script) { run(Collection::major, false, std::move(script)); }
void WeakWorld::collect_all(Script script) { run(Collection::major, true, std::move(script)); }

void WeakWorld::yield_to_minor(Thread& actor) { actor.run_collection(Collection::minor); }

void WeakWorld::run(Collection kind, bool promote_all, Script script) {
  const Generation scripted = kind == Collection::minor ? Generation::young : Generation::old;
  script_ = std::move(script);
  if (!script_.empty()) {
    collector.breakpoints.action = [&](Breakpoint point, Generation reached_by) {
      if (reached_by != scripted) return;
      if (const auto step = script_.extract(point)) {
        Thread actor(vm);
        step.mapped()(actor);
      }
    };
  }
  thread.run_collection(kind, promote_all);
  collector.breakpoints.action = {};
  const bool reached_every_breakpoint = script_.empty();
  REQUIRE(reached_every_breakpoint);
}

}  // namespace gc::test
