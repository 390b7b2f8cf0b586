/// Weak slots of every kind, with the races forced by the mock VM's breakpoints.
#include <catch2/catch.hpp>
#include <thread>

#include "gc/collector.h"
#include "tests/gc/objects.h"

namespace gc::test {
namespace {

using Ids = std::vector<std::int64_t>;

/// An old target with a child, held only by a weak reference (1), a phantom one (2) and a `@weak` field.
struct WeakWorld {
  explicit WeakWorld(MockVm::Flags flags = {}) : vm(flags) {
    Address& target = thread.hold();
    prepend_node(thread, target, 7);
    prepend_node(thread, target, 8);
    weak = vm.roots().add(thread, library.make(thread, shapes().weak, target, true, 1));
    phantom = vm.roots().add(thread, library.make(thread, shapes().phantom, target, true, 2));
    holder = vm.roots().add(thread, new_node(thread, 0));
    store(thread, weak_field(thread), target);
    thread.collect();
    target = Address::null;
  }

  Slot& referent(Thread& reader) const { return slot_at(load(reader, *weak), kReferent); }
  Slot& weak_field(Thread& reader) const { return slot_at(load(reader, *holder), kWeak); }

  bool is_only_old_marking() {
    const Marks& marks = vm.heap().collector().marks;
    return marks.is_collecting({.generation = Generation::old}) &&
           !marks.is_collecting({.generation = Generation::young});
  }

  /// Collects, and acts once the workers have finished old marking but before the pause that would end it.
  void collect_acting_before_mark_end(const std::function<void(Thread&)>& act) {
    bool has_acted = false;
    vm.before_pause = [&] {
      if (!is_only_old_marking() || std::exchange(has_acted, true)) return;
      Thread other(vm);
      act(other);
    };
    thread.collect();
    vm.before_pause = {};
    REQUIRE(has_acted);
  }

  /// Collects, and acts when the target is doomed but nothing is cleared yet.
  void collect_acting_while_doomed(const std::function<void(Thread&)>& act) {
    bool was_marking = false;
    bool has_acted = false;
    vm.before_pause = [&] { was_marking = is_only_old_marking(); };
    vm.after_pause = [&] {
      if (!was_marking || is_only_old_marking()) return;
      has_acted = true;
      Thread other(vm);
      act(other);
    };
    thread.collect();
    vm.before_pause = vm.after_pause = {};
    REQUIRE(has_acted);
  }

  Ids pending() { return ReferenceLibrary::take_pending(thread); }

  MockVm vm;
  Thread thread{vm};
  ReferenceLibrary library{thread};
  Slot* weak;
  Slot* phantom;
  Slot* holder;
};

}  // namespace

TEST_CASE_METHOD(WeakWorld, "weak slots are cleared and notified once, when their object dies") {
  CHECK(id_of(load(thread, referent(thread))) == 8);
  CHECK_FALSE(vm.heap().has_pending_references());
  thread.collect();
  CHECK(load(thread, referent(thread)) == Address::null);
  CHECK(load(thread, weak_field(thread)) == Address::null);
  vm.heap().wait_for_pending_references(thread);
  CHECK(pending() == Ids{1, 2});
  thread.collect();
  CHECK(pending().empty());
}

TEST_CASE_METHOD(WeakWorld, "the pending list survives collections and grows") {
  thread.collect();
  Address& target = thread.hold(new_node(thread, 0));
  thread.hold(library.make(thread, shapes().weak, target, true, 3));
  const Address& without_queue = thread.hold(library.make(thread, shapes().weak, target, false, 4));
  library.make(thread, shapes().weak, target, true, 5);  // dead itself
  target = Address::null;
  thread.collect();
  thread.collect_minor();
  CHECK(pending() == Ids{1, 2, 3});
  CHECK(get(thread, without_queue, kReferent) == Address::null);
}

TEST_CASE_METHOD(WeakWorld, "a reference whose constructor has not set its queue is strong") {
  const Address& unfinished = thread.hold(thread.allocate(shapes().weak));
  put(thread, unfinished, kReferent, load(thread, referent(thread)));
  thread.collect();
  CHECK(id_of(get(thread, unfinished, kReferent)) == 8);
}

TEST_CASE_METHOD(WeakWorld, "a read just before marking ends revives the object and its children") {
  collect_acting_before_mark_end(
      [&](Thread& other) { put(other, load(other, *holder), kLeft, load(other, referent(other))); });
  const Address target = get(thread, load(thread, *holder), kLeft);
  CHECK(load(thread, weak_field(thread)) == target);
  CHECK(id_of(get(thread, target, kLeft)) == 7);
  CHECK(pending().empty());
}

TEST_CASE_METHOD(WeakWorld, "refers_to, clearing and overwriting keep nothing alive") {
  collect_acting_before_mark_end([&](Thread& other) {
    CHECK_FALSE(refers_to(other, referent(other), Address::null));
    clear_referent(other, referent(other));
    store(other, weak_field(other), Address::null);
  });
  CHECK(pending() == Ids{2});
}

TEST_CASE_METHOD(WeakWorld, "a doomed object reads as null, and clear() loses no notification") {
  collect_acting_while_doomed([&](Thread& other) {
    REQUIRE_FALSE(RootSet::is_cleared(referent(other)));
    CHECK(load(other, referent(other)) == Address::null);
    CHECK(refers_to(other, referent(other), Address::null));
    clear_referent(other, referent(other));
    const Address copy = new_node(other, 0);
    copy_contents(other, load(other, *holder), copy);
    CHECK(get(other, copy, kWeak) == Address::null);
  });
  CHECK(pending() == Ids{1, 2});
}

TEST_CASE_METHOD(WeakWorld, "atomic updates see a doomed field as null, and their value survives the clearing") {
  const bool compares = GENERATE(true, false);
  collect_acting_while_doomed([&](Thread& other) {
    const Address self = load(other, *holder);
    Slot& field = weak_field(other);
    CHECK((compares ? compare_and_exchange(other, field, Address::null, self) : exchange(other, field, self)) ==
          Address::null);
  });
  CHECK(load(thread, weak_field(thread)) == load(thread, *holder));
}

TEST_CASE_METHOD(WeakWorld, "a clone's weak field is weak") {
  const Address& copy = thread.hold(new_node(thread, 0));
  copy_contents(thread, load(thread, *holder), copy);
  CHECK(id_of(get(thread, copy, kWeak)) == 8);
  thread.collect();
  CHECK(get(thread, copy, kWeak) == Address::null);
}

TEST_CASE_METHOD(WeakWorld, "a weak root is cleared when its object dies, and the VM hears of it") {
  RootSet weak_roots(vm.heap(), Strength::final_or_phantom);
  Slot* dying = weak_roots.add(thread, new_node(thread, 1));
  const Address& kept = thread.hold(new_node(thread, 2));
  Slot* living = weak_roots.add(thread, kept);
  thread.collect();
  CHECK(RootSet::is_cleared(*dying));
  CHECK(load(thread, *living) == kept);
  CHECK(vm.weak_root_purges == 1);
  weak_roots.remove_cleared(dying);
  CHECK(weak_roots.add(thread, kept) == dying);
}

TEST_CASE("marking ends while a thread keeps reviving objects") {
  WeakWorld world;
  Thread& thread = world.thread;
  constexpr int kLists = 40;
  const Address& holders = thread.hold(thread.allocate(shapes().array, kLists));
  Address& list = thread.hold();
  const Address& strong = thread.hold(thread.allocate(shapes().array, kLists));
  for (int i = 0; i < kLists; ++i) {
    for (int j = 0; j < 20'000; ++j) prepend_node(thread, list, j);
    const Address holder = new_node(thread, i);
    put(thread, holder, kWeak, list);
    store(thread, element(holders, i), holder);
    store(thread, element(strong, i), std::exchange(list, Address::null));
  }
  Slot* root = world.vm.roots().add(thread, holders);
  thread.collect();
  for (int i = 0; i < kLists; ++i) store(thread, element(strong, i), Address::null);

  int revived = 0;
  world.vm.before_pause = [&] {
    if (!world.is_only_old_marking() || revived == kLists) return;
    Thread other(world.vm);
    get(other, load(other, element(load(other, *root), revived++)), kWeak);
  };
  thread.collect();
  world.vm.before_pause = {};
  int alive = 0;
  for (int i = 0; i < kLists; ++i) alive += get(thread, load(thread, element(holders, i)), kWeak) != Address::null;
  CHECK(revived < kLists);
  CHECK(alive == revived);
}

TEST_CASE("a soft reference outlives System.gc(), but not a failed allocation") {
  WeakWorld world;
  Thread& thread = world.thread;
  Address& target = thread.hold(load(thread, world.referent(thread)));
  const Address& soft = thread.hold(world.library.make(thread, shapes().soft, target, true, 3));
  target = Address::null;
  thread.collect();
  CHECK(id_of(get(thread, soft, kReferent)) == 8);
  CHECK(world.pending().empty());
  CHECK(thread.allocate(shapes().bytes, 1 << 30) == Address::null);
  CHECK(world.pending() == Ids{1, 2, 3});
}

TEST_CASE("a soft reference that has not been read for long enough is cleared") {
  WeakWorld world({{"SoftRefLRUPolicyMSPerMB", "0"}});
  Thread& thread = world.thread;
  Address& target = thread.hold(new_node(thread, 0));
  const Address& soft = thread.hold(world.library.make(thread, shapes().soft, target, false));
  target = Address::null;
  thread.blocked([] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  thread.collect();  // advances the clock
  thread.collect();
  CHECK(get(thread, soft, kReferent) == Address::null);
}

TEST_CASE("many references are each notified once, by several workers") {
  WeakWorld world({{"ConcGCThreads", "3"}});
  Thread& thread = world.thread;
  constexpr int kCount = 100'000;
  const Address& references = thread.hold(thread.allocate(shapes().array, kCount));
  Address& target = thread.hold(load(thread, world.referent(thread)));
  Ids expected{1, 2};
  for (int i = 0; i < kCount; ++i) {
    const Address reference = world.library.make(thread, shapes().weak, target, i % 2 == 0, i + 3);
    store(thread, element(references, i), reference);
    if (i % 2 == 0) expected.push_back(i + 3);
  }
  target = Address::null;
  thread.collect();
  CHECK((world.pending() == expected));
}

}  // namespace gc::test
