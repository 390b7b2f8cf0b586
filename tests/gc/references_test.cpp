/// What becomes of weak slots of every kind, under every pipeline. races_test.cpp has the races.
#include <thread>

#include "tests/gc/weak_world.h"

namespace gc::test {
namespace {

/// An array of weak references to `target`, numbered from 3. The even ones have a queue if `mixed`.
Address make_references(WeakWorld& world, const Address& target, int count, bool mixed) {
  Thread& thread = world.thread;
  Address& references = thread.hold(thread.allocate(shapes().array, count));
  for (int i = 0; i < count; ++i) {
    const Address reference = world.library.make(thread, shapes().weak, target, mixed && i % 2 == 0, i + 3);
    store(thread, element(references, i), reference);
  }
  return std::exchange(references, Address::null);
}

}  // namespace

TEST_CASE_METHOD(WeakWorld, "weak slots are cleared, counted and notified once, when their object dies") {
  CHECK(is_target_intact(thread));
  CHECK_FALSE(vm.heap().has_pending_references());
  collect();
  CHECK(cleared_slots(thread) == 3);
  vm.heap().wait_for_pending_references(thread);
  CHECK(enqueued() == Ids{kWeakId, kPhantomId});

  for (const auto& [kind, count] : {std::pair{ReferenceKind::soft, 0U},
                                    {ReferenceKind::weak, 2U},
                                    {ReferenceKind::phantom, 1U},
                                    {ReferenceKind::weak_field, 1U}}) {
    CHECK(report().counts[kind].discovered == count);
    CHECK(report().counts[kind].cleared == count);
  }
  collect();
  CHECK_FALSE(vm.heap().has_pending_references());
}

TEST_CASE("stock ZGC's pipeline hands queue-less references to the handler, and `sep` does not") {
  const auto [pipeline, handed] = GENERATE(table<const char*, std::size_t>(
      {{"none", 2}, {"dyn_only", 2}, {"clear_path_only", 2}, {"clear_path_dyn", 2}, {"sep_only", 1}, {"all", 1}}));
  WeakWorld world(Generation::old, {}, pipeline);
  world.collect();
  CHECK(world.report().counts[ReferenceKind::weak].enqueued == handed);
}

TEST_CASE_METHOD(WeakWorld, "a reference that is dead itself is not enqueued") {
  store(thread, *weak, Address::null);
  collect();
  CHECK(enqueued() == Ids{kPhantomId});
}

TEST_CASE("one minor collection clears all of 1,000 dead young referents, unless young clearing is off") {
  const auto [flag, value, expected] = GENERATE(table<const char*, const char*, int>(
      {{"ClearWeakInYoung", "true", 1000}, {"ClearWeakInYoung", "false", 0}, {"UseZGC", "true", 0}}));
  WeakWorld world(Generation::young, {{flag, value}});
  Thread& thread = world.thread;
  std::vector<Slot*> references;
  Address& target = thread.hold();
  for (int i = 0; i < 1000; ++i) {
    target = new_node(thread, i);
    references.push_back(world.root(world.library.make(thread, shapes().weak, target, i % 2 == 0)));
  }
  target = Address::null;
  world.collect_minor();
  int cleared = 0;
  for (Slot* reference : references) cleared += get(thread, load(thread, *reference), kReferent) == Address::null;
  CHECK(cleared == expected);
}

TEST_CASE("a young reference keeps an old object only until it is promoted itself") {
  WeakWorld world(Generation::old, {{"ZTenuringThreshold", "3"}});
  Thread& thread = world.thread;
  Address& target = thread.hold(load(thread, world.referent(thread)));
  const Address& young = thread.hold(world.library.make(thread, shapes().weak, target, true, 3));
  target = Address::null;
  while (world.generation_of(young) == Generation::young) world.collect_major();
  world.collect_major();
  CHECK(world.enqueued() == Ids{WeakWorld::kWeakId, WeakWorld::kPhantomId, 3});
}

TEST_CASE("a weak root is cleared when its object dies, and the VM hears of it") {
  MockVm vm;
  Thread thread(vm);
  RootSet weak_roots(vm.heap(), "test", Strength::final_or_phantom);
  Slot* dying = weak_roots.add(thread, new_node(thread, 1));
  const Address& kept = thread.hold(new_node(thread, 2));
  Slot* living = weak_roots.add(thread, kept);
  thread.collect();
  CHECK(is_null(*dying));
  CHECK(load(thread, *living) == kept);
  CHECK(vm.weak_root_purges == 1);
  weak_roots.remove_weak(dying);
  CHECK(weak_roots.add(thread, kept) == dying);
}

TEST_CASE("weak roots that are given up during an old cycle are never looked at again") {
  WeakWorld world(Generation::old, {}, "all");
  std::optional<RootSet> weak_roots(std::in_place, world.vm.heap(), "test", Strength::final_or_phantom);
  weak_roots->add(world.thread, load(world.thread, world.referent(world.thread)));
  world.collect({{Breakpoint::marking_started, [&](Thread&) { weak_roots.reset(); }}});
  world.collect();
  CHECK(world.cleared_slots(world.thread) == 3);
}

TEST_CASE("marking ends while a thread walks a long weak chain") {
  WeakWorld world(each_generation(), {}, "all");
  Thread& thread = world.thread;
  // Each link revives more than the first pauses may trace.
  constexpr int kLinks = 40;
  Address& link = thread.hold();
  Address& list = thread.hold();
  Address& strong = thread.hold(thread.allocate(shapes().array, kLinks));
  for (int i = 0; i < kLinks; ++i) {
    for (int j = 0; j < 20'000; ++j) prepend_node(thread, list, j);
    put(thread, list, kWeak, link);
    store(thread, element(strong, i), list);
    link = std::exchange(list, Address::null);
  }
  world.collect();
  strong = Address::null;
  store(thread, world.weak_field(thread), std::exchange(link, Address::null));

  Slot& position = *world.root(load(thread, *world.holder));
  int steps = 0;
  const Action step = [&](Thread& walker) {
    if (steps == kLinks) return;
    store(walker, position, get(walker, load(walker, position), kWeak));
    ++steps;
    world.then(Breakpoint::marking_idle, step);
  };
  world.collect({{Breakpoint::marking_idle, step},
                 {Breakpoint::marking_ended, [&](Thread&) { world.cancel(Breakpoint::marking_idle); }}});
  CHECK(steps < kLinks);
  int links_left = 0;
  for (link = load(thread, world.weak_field(thread)); link != Address::null; link = get(thread, link, kWeak))
    ++links_left;
  CHECK(links_left == steps);
}

TEST_CASE_METHOD(WeakWorld, "a soft reference keeps its object, and the references behind that are still processed") {
  Address& kept = thread.hold(new_node(thread, 9));
  put(thread, kept, kLeft, exchange(thread, *weak, Address::null));
  const Address& soft = thread.hold(library.make(thread, shapes().soft, kept, true, 3));
  kept = Address::null;
  collect();
  CHECK(id_of(get(thread, soft, kReferent)) == 9);
  CHECK(enqueued() == Ids{kWeakId, kPhantomId});
}

TEST_CASE_METHOD(WeakWorld, "soft references are cleared by age: a second for each free MiB") {
  // Between 32 and 64 MiB are free.
  const auto soft_of_age = [&](std::int64_t seconds) {
    Address& target = thread.hold(new_node(thread, 0));
    const Address soft = thread.hold(library.make(thread, shapes().soft, target, true, seconds));
    field_at<std::int64_t>(soft, kTimestamp) -= seconds * 1000;
    target = Address::null;
  };
  soft_of_age(30);
  soft_of_age(70);
  collect();
  CHECK(enqueued() == Ids{kWeakId, kPhantomId, 70});
}

TEST_CASE("the soft references' clock advances with each collection") {
  WeakWorld world(each_generation(), {{"SoftRefLRUPolicyMSPerMB", "0"}}, "all");
  Thread& thread = world.thread;
  Address& target = thread.hold(new_node(thread, 0));
  const Address& soft = thread.hold(world.library.make(thread, shapes().soft, target, false));
  target = Address::null;
  thread.blocked([] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  world.collect();
  CHECK_FALSE(refers_to(thread, slot_at(soft, kReferent), Address::null));
  world.collect();
  CHECK(refers_to(thread, slot_at(soft, kReferent), Address::null));
}

TEST_CASE("many references are each notified once, by several workers") {
  WeakWorld world(each_generation(), {{"ConcGCThreads", "3"}});
  constexpr int kCount = 40'000;
  Address& target = world.thread.hold(load(world.thread, world.referent(world.thread)));
  world.root(make_references(world, target, kCount, true));
  Ids expected{WeakWorld::kWeakId, WeakWorld::kPhantomId};
  for (int i = 0; i < kCount; i += 2) expected.push_back(i + 3);
  world.collect();
  target = Address::null;
  world.collect();
  CHECK((world.enqueued() == expected));
  CHECK(world.report().counts[ReferenceKind::weak].cleared == kCount + 2);
}

TEST_CASE_METHOD(WeakWorld, "the lists outside the heap shrink again after a peak", "[long]") {
  constexpr int kCount = 20'000;
  Address& target = thread.hold(load(thread, referent(thread)));
  root(make_references(*this, target, kCount, false));
  Address& holders = thread.hold();
  for (int i = 0; i < kCount; ++i) {
    prepend_node(thread, holders, i);
    put(thread, holders, kWeak, target);
  }
  collect();
  target = Address::null;
  collect();
  const std::size_t peak = report().native_bytes;
  CHECK(peak >= kCount * sizeof(Discoveries::Field));
  // A cycle reports what it had before it gave memory back.
  collect();
  collect();
  CHECK(report().native_bytes < peak / 8);
}

}  // namespace gc::test
