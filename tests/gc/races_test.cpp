/// Races between mutators and reference processing, each forced at a breakpoint, under every pipeline and in each
/// generation where it can happen. Race 24 needs compiled code: see SpinUntilCleared.java.
#include <thread>

#include "tests/gc/weak_world.h"

namespace gc::test {
namespace {

using enum Breakpoint;

struct OldWorld : WeakWorld {
  OldWorld() : WeakWorld(Generation::old) {}
};

const Ids kBoth{WeakWorld::kWeakId, WeakWorld::kPhantomId};
const Ids kOnlyPhantom{WeakWorld::kPhantomId};

void spin_until(support::FunctionRef<bool()> condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

/// A mutator that is descheduled inside a barrier: it runs beside the collector, and polls only when `body` says so.
/// Returns once it is attached.
std::jthread start_stalling_mutator(MockVm& vm, Action body) {
  std::atomic<bool> is_attached = false;
  std::jthread thread([&vm, &is_attached, body = std::move(body)] {
    Thread mutator(vm);
    is_attached = true;
    body(mutator);
  });
  spin_until([&] { return is_attached.load(); });
  return thread;
}

}  // namespace

TEST_CASE_METHOD(WeakWorld,
                 "race 1: a read during marking, stored in a scanned object, keeps the target and its child") {
  const Breakpoint point = each_point_in_marking();
  const int which = GENERATE(0, 1, 2);
  collect({{point, [&](Thread& t) { put(t, load(t, *holder), kLeft, load(t, *slots(t)[which])); }}});
  CHECK(is_target_intact(thread));
  CHECK(get(thread, load(thread, *holder), kLeft) == load(thread, referent(thread)));
  CHECK(enqueued().empty());
}

TEST_CASE_METHOD(WeakWorld, "race 2: a read after the workers go idle makes marking resume") {
  // Far more than one pause may trace.
  constexpr int kLength = 50'000;
  Address& list = thread.hold(load(thread, referent(thread)));
  for (int i = 0; i < kLength; ++i) prepend_node(thread, list, i);
  collect();
  store(thread, weak_field(thread), std::exchange(list, Address::null));

  bool has_resumed = false;
  collect({{marking_idle, [&](Thread& t) {
              load(t, weak_field(t));
              then(marking_idle, [&](Thread&) { has_resumed = true; });
            }}});
  CHECK(has_resumed);
  list = load(thread, weak_field(thread));
  for (int i = 0; i < kLength; ++i) list = get(thread, list, kLeft);
  CHECK(list == load(thread, referent(thread)));
  CHECK(enqueued().empty());
}

TEST_CASE_METHOD(WeakWorld, "race 3: refersTo throughout marking keeps nothing alive") {
  const Action compare = [&](Thread& t) {
    for (Slot* slot : slots(t)) CHECK_FALSE(refers_to(t, *slot, Address::null));
  };
  collect({{marking_started, compare}, {marking_idle, compare}});
  CHECK(cleared_slots(thread) == 3);
  CHECK(enqueued() == kBoth);
}

TEST_CASE_METHOD(WeakWorld, "race 4: when one slot is cleared, the others read null too") {
  clear_referent(thread, slot_at(load(thread, *phantom), kReferent));
  collect({{cleared_slot, [&](Thread& t) {
              CHECK(is_target_lost(t));
              CHECK(cleared_slots(t) == 1);
            }}});
  CHECK(cleared_slots(thread) == 3);
}

TEST_CASE_METHOD(WeakWorld, "race 5: a reader that stalls with a doomed value holds back the unblocking") {
  std::jthread reader;
  std::atomic<bool> has_read = false;
  bool was_cleared = false;
  bool was_doomed = false;
  collect({{marking_ended, [&](Thread&) {
              reader = start_stalling_mutator(vm, [&](Thread& t) {
                // The two halves of load_slow, with the collector going as far as it can in between.
                const Address target = collector.relocator.resolve(referent(t).bits.load());
                has_read = true;
                spin_until([&] { return t.is_awaited(); });
                was_cleared = cleared_slots(t) == 3;
                was_doomed = generation_of(target) == generation &&
                             collector.resurrection.is_doomed(target, Strength::soft_or_weak);
              });
              spin_until([&] { return has_read.load(); });
            }}});
  reader.join();
  CHECK(was_cleared);
  CHECK(was_doomed);
}

TEST_CASE_METHOD(WeakWorld, "race 5b: a reader that has seen the block still finds the marks of a live object") {
  std::jthread laggard;
  std::jthread reader;
  std::atomic<bool> has_seen_block = false;
  std::atomic<bool> has_ended = false;
  bool was_raised = false;
  bool was_missed = true;
  collect({{clearing_ended, [&](Thread&) {
              // One thread keeps the first handshake open, so that the other can pass it and still see the block.
              laggard = start_stalling_mutator(vm, [&](Thread&) { spin_until([&] { return has_seen_block.load(); }); });
              reader = start_stalling_mutator(vm, [&](Thread& t) {
                spin_until([&] { return t.is_awaited(); });
                t.poll();
                // The two halves of is_doomed.
                const Address live = load(t, *holder);
                was_raised = collector.resurrection.is_raised(generation);
                has_seen_block = true;
                spin_until([&] { return t.is_awaited() || has_ended; });
                was_missed = collector.marks.was_missed(live, generation);
              });
            }}});
  has_ended = true;
  reader.join();
  CHECK(was_raised);
  CHECK_FALSE(was_missed);
}

TEST_CASE_METHOD(WeakWorld, "race 6: clear() during marking enqueues nothing, and marks nothing") {
  collect({{each_point_in_marking(), [&](Thread& t) {
              clear_referent(t, referent(t));
              clear_referent(t, queueless_referent(t));
            }}});
  CHECK(cleared_slots(thread) == 3);
  CHECK(enqueued() == kOnlyPhantom);
}

TEST_CASE_METHOD(WeakWorld, "race 7: clear() after get() gave null loses no notification") {
  collect({{marking_ended, [&](Thread& t) {
              CHECK(is_target_lost(t));
              clear_referent(t, referent(t));
            }}});
  CHECK(enqueued() == kBoth);
  collect();
  CHECK_FALSE(vm.heap().has_pending_references());
}

TEST_CASE_METHOD(WeakWorld, "race 8: enqueue() races the collector and the handler, and one of them delivers") {
  const Breakpoint point = GENERATE(marking_started, marking_idle, marking_ended, clearing_slot, unblocked, published);
  bool by_program = false;
  collect({{point, [&](Thread& t) {
              clear_referent(t, referent(t));
              by_program = library.deliver(t, load(t, *weak));
            }}});
  CHECK(by_program);
  // The reference may be on the pending list as well, and must not cut it short.
  CHECK(enqueued() == kOnlyPhantom);
  CHECK(cleared_slots(thread) == 3);
  CHECK(get(thread, load(thread, *weak), kDiscovered) == Address::null);
  collect();
  CHECK_FALSE(vm.heap().has_pending_references());
}

TEST_CASE_METHOD(WeakWorld, "race 9: healing that comes after a clearing does not undo it") {
  const bool by_collector = GENERATE(false, true);
  // A barrier has read each slot, and is about to heal it.
  std::array<std::uint64_t, 3> seen{};
  const Action read = [&](Thread& t) {
    for (int i = 0; i < 3; ++i) seen[i] = slots(t)[i]->bits.load();
  };
  const Action heal = [&](Thread& t) {
    for (int i = 0; i < 3; ++i) {
      CHECK(address_in(seen[i]) != Address::null);
      try_heal(*slots(t)[i], seen[i], collector.palette.healed(collector.relocator.resolve(seen[i]), seen[i]));
    }
    CHECK(cleared_slots(t) == 3);
  };
  if (by_collector) {
    collect({{marking_ended, read}, {clearing_ended, heal}});
  } else {
    collect({{marking_started, [&](Thread& t) {
                read(t);
                for (Slot* slot : slots(t)) clear_referent(t, *slot);
                heal(t);
              }}});
  }
  CHECK(cleared_slots(thread) == 3);
}

TEST_CASE_METHOD(WeakWorld, "race 10: a store between the collector's read and its exchange survives") {
  for (Slot* reference : {weak, phantom, queueless}) store(thread, *reference, Address::null);
  collect({{clearing_slot, [&](Thread& t) { store(t, weak_field(t), load(t, *holder)); }}});
  CHECK(load(thread, weak_field(thread)) == load(thread, *holder));
  CHECK(report().counts[ReferenceKind::weak_field].cleared == 0);
}

TEST_CASE_METHOD(OldWorld, "race 11: a discovered slot is cleared although a minor and refersTo recolour it") {
  // Only one slot is left, so that the collector stops at that one.
  const int which = GENERATE(0, 1, 2);
  for (int i = 0; i < 3; ++i) {
    if (i != which) clear_referent(thread, *slots(thread)[i]);
  }
  store(thread, *phantom, Address::null);
  collect({{marking_idle,
            [&](Thread& t) {
              // The minor collection rewrites a remembered slot, and then makes it stale.
              Slot& slot = *slots(t)[which];
              collector.remembered.remember(slot);
              yield_to_minor(t);
            }},
           {clearing_slot, [&](Thread& t) {
              Slot& slot = *slots(t)[which];
              const std::uint64_t before = slot.bits.load();
              CHECK(refers_to(t, slot, Address::null));
              CHECK(slot.bits.load() != before);
            }}});
  CHECK(cleared_slots(thread) == 3);
  CHECK(enqueued() == (which == 0 ? Ids{kWeakId} : Ids{}));
}

TEST_CASE_METHOD(WeakWorld, "race 12: a field's old value dies in the cycle in which it is overwritten") {
  collect({{each_point_in_marking(), [&](Thread& t) { store(t, weak_field(t), load(t, *holder)); }}});
  CHECK(load(thread, weak_field(thread)) == load(thread, *holder));
  CHECK(enqueued() == kBoth);
}

TEST_CASE_METHOD(WeakWorld, "race 13: atomic updates see a doomed field as null, and their value survives") {
  const bool compares = GENERATE(true, false);
  collect({{marking_ended, [&](Thread& t) {
              const Address self = load(t, *holder);
              Slot& field = weak_field(t);
              CHECK_FALSE(is_null(field));
              CHECK((compares ? compare_and_exchange(t, field, Address::null, self) : exchange(t, field, self)) ==
                    Address::null);
            }}});
  CHECK(load(thread, weak_field(thread)) == load(thread, *holder));
}

TEST_CASE_METHOD(WeakWorld, "race 14: a clone's field is valid or null, and weak") {
  const Breakpoint point = GENERATE(marking_started, marking_idle, marking_ended);
  Slot& copy = *root(Address::null);
  const auto copied_field = [&]() -> Slot& { return slot_at(load(thread, copy), kWeak); };
  collect({{point, [&](Thread& t) {
              const Address clone = new_node(t, 0);
              copy_contents(t, load(t, *holder), clone);
              store(t, copy, clone);
            }}});
  CHECK(is_target_intact(thread) == (point != marking_ended));
  CHECK(load(thread, copied_field()) == load(thread, weak_field(thread)));

  if (point == marking_ended) {
    const Address another = new_node(thread, 0);
    store(thread, copied_field(), another);
  }
  collect();
  CHECK(is_null(copied_field()));
}

TEST_CASE_METHOD(WeakWorld, "race 15: a field is weak even if its first write knows only an offset") {
  const Address& fresh = thread.hold(thread.allocate(shapes().array, 3));
  for (int i = 0; i < 3; ++i) {
    const Address node = new_node(thread, i);
    store(thread, element(fresh, i), node);
  }
  const auto field = [&](int i) -> Slot& { return slot_at(load(thread, element(fresh, i)), kWeak); };
  const Address target = load(thread, referent(thread));
  store(thread, field(0), target);
  exchange(thread, field(1), target);
  compare_and_exchange(thread, field(2), Address::null, target);
  for (int i = 0; i < 3; ++i) CHECK(refers_to(thread, field(i), target));
  collect();
  for (int i = 0; i < 3; ++i) CHECK(is_null(field(i)));
}

TEST_CASE("race 16: an old holder's young object is followed while it lives, and cleared by a minor when it dies") {
  WeakWorld world(Generation::old, {{"ZTenuringThreshold", "3"}});
  Thread& thread = world.thread;
  const int minors_survived = GENERATE(0, 3, 4);
  Address& young = thread.hold(new_node(thread, 0));
  store(thread, world.weak_field(thread), young);
  for (int i = 0; i < minors_survived; ++i) {
    // Nothing reads the field in between, so only the remembered set can keep it up to date.
    const Address before = young;
    world.collect_minor();
    CHECK(young != before);
  }
  const bool is_promoted = minors_survived == 4;
  CHECK((world.generation_of(young) == Generation::old) == is_promoted);
  CHECK(refers_to(thread, world.weak_field(thread), young));

  young = Address::null;
  world.collect_minor();
  CHECK(is_null(world.weak_field(thread)) != is_promoted);
  world.collect_major();
  CHECK(is_null(world.weak_field(thread)));
}

TEST_CASE_METHOD(OldWorld, "race 17: a dead old reference with a young referent is never enqueued") {
  const Address young = new_node(thread, 0);
  store(thread, referent(thread), young);  // as a constructor would that a collection has overtaken
  store(thread, *weak, Address::null);
  collect_minor();
  CHECK(enqueued().empty());
  collect_all();
  CHECK(enqueued() == kOnlyPhantom);
}

TEST_CASE_METHOD(OldWorld, "race 18: an old object that only a young holder reaches is valid after old marking") {
  const bool by_field = GENERATE(true, false);
  Address& target = thread.hold(load(thread, referent(thread)));
  Slot& young = *root(by_field ? new_node(thread, 0) : library.make(thread, shapes().weak, target, false));
  const std::uint32_t offset = by_field ? kWeak : kReferent;
  put(thread, load(thread, young), offset, std::exchange(target, Address::null));

  collect_major({{marking_ended, [&](Thread& t) {
                    CHECK(generation_of(load(t, young)) == Generation::young);
                    put(t, load(t, *holder), kLeft, get(t, load(t, young), offset));
                  }}});
  CHECK(is_target_intact(thread));
  CHECK(get(thread, load(thread, *holder), kLeft) == load(thread, referent(thread)));
}

TEST_CASE_METHOD(OldWorld, "race 19: a whole young cycle under the old block leaves doomed objects null") {
  collect({{marking_ended, [&](Thread& t) {
              // With something of its own to clear, the young cycle raises and lowers its block too.
              const Address& young = t.hold(new_node(t, 0));
              const Address dead = new_node(t, 0);
              put(t, young, kWeak, dead);
              for (Slot* slot : slots(t)) collector.remembered.remember(*slot);
              yield_to_minor(t);
              CHECK(is_null(slot_at(young, kWeak)));
              CHECK(cleared_slots(t) == 0);
              CHECK(is_target_lost(t));
            }}});
  CHECK(cleared_slots(thread) == 3);
  CHECK(enqueued() == kBoth);
}

TEST_CASE_METHOD(WeakWorld,
                 "race 20: a resurrected object loses its weak slots, and its phantom ones when it dies again") {
  constexpr std::int64_t kFinalId = 3;
  Address& target = thread.hold(load(thread, referent(thread)));
  const Address& finalizer = thread.hold(library.make(thread, shapes().final, target, true, kFinalId));
  target = Address::null;
  collect_minor();
  CHECK(enqueued().empty());

  collect_all();
  CHECK(cleared_slots(thread) == 3);
  CHECK(enqueued() == Ids{kWeakId, kFinalId});
  collect_all();  // before the finalizer gets to run
  target = get(thread, finalizer, kReferent);
  clear_referent(thread, slot_at(finalizer, kReferent));
  collect_all();
  CHECK(id_of(get(thread, target, kLeft)) == kChildId);
  CHECK_FALSE(vm.heap().has_pending_references());

  target = Address::null;
  collect_all();
  CHECK(enqueued() == kOnlyPhantom);
}

TEST_CASE_METHOD(OldWorld, "race 21: a holder that is marked finalizable and then strongly is discovered once") {
  // All that leads to the weak reference and the field's holder is a finalizer, and a way to revive them.
  Address& owner = thread.hold(new_node(thread, 0));
  put(thread, owner, kLeft, exchange(thread, *weak, Address::null));
  put(thread, owner, kRight, exchange(thread, *holder, Address::null));
  root(library.make(thread, shapes().final, owner, true, 3));
  Slot& way_back = *root(new_node(thread, 0));
  put(thread, load(thread, way_back), kWeak, std::exchange(owner, Address::null));
  for (Slot* reference : {phantom, queueless}) store(thread, *reference, Address::null);

  collect({{marking_idle, [&](Thread& t) {
              const Address revived = get(t, load(t, way_back), kWeak);
              CHECK(collector.marks.is_finalizable(get(t, revived, kLeft)));
            }}});
  CHECK(report().counts[ReferenceKind::weak].discovered == 1);
  CHECK(report().counts[ReferenceKind::weak_field].discovered == 2);
  CHECK(report().counts[ReferenceKind::weak_field].cleared == 1);
  CHECK(enqueued() == Ids{kWeakId});
}

TEST_CASE_METHOD(WeakWorld, "race 22: a reference is strong until its constructor has set the queue") {
  const Address& unfinished = thread.hold(thread.allocate(shapes().weak));
  id_of(unfinished) = 3;
  put(thread, unfinished, kReferent, load(thread, referent(thread)));
  collect();
  CHECK(is_target_intact(thread));
  CHECK(enqueued().empty());

  put(thread, unfinished, kQueue, get(thread, load(thread, *weak), kQueue));
  collect();
  CHECK(enqueued() == Ids{kWeakId, kPhantomId, 3});
}

TEST_CASE_METHOD(WeakWorld, "race 23: pending references move before the handler runs") {
  collect();
  // The list comes to hold references of several ages, and nothing else holds them.
  for (Slot* reference : {weak, phantom}) store(thread, *reference, Address::null);
  Address& object = thread.hold();
  for (const std::int64_t id : {3, 4, 5}) {
    object = new_node(thread, 0);
    object = library.make(thread, shapes().weak, object, true, id);
    const Address before = object;
    collect_minor();
    CHECK(object != before);
  }
  object = Address::null;
  collect_major();
  collect();
  CHECK(enqueued() == Ids{kWeakId, kPhantomId, 3, 4, 5});
}

TEST_CASE("race 25: every soft reference is cleared before an allocation fails") {
  WeakWorld world(each_generation(), {{"MaxHeapSize", "16m"}});
  Thread& thread = world.thread;
  constexpr int kCount = 60;
  constexpr std::uint32_t kBlock = 100'000;
  const Address& references = thread.hold(thread.allocate(shapes().array, kCount));
  Address& block = thread.hold();
  for (int i = 0; i < kCount; ++i) {
    block = thread.allocate(shapes().bytes, kBlock);
    const Address soft = world.library.make(thread, shapes().soft, block, i % 2 == 0);
    store(thread, element(references, i), soft);
  }
  block = Address::null;
  const auto count_cleared = [&] {
    int cleared = 0;
    for (int i = 0; i < kCount; ++i)
      cleared += refers_to(thread, slot_at(load(thread, element(references, i)), kReferent), Address::null);
    return cleared;
  };
  world.collect();
  CHECK(count_cleared() == 0);

  int blocks_held = 0;
  while (thread.hold(thread.allocate(shapes().bytes, kBlock)) != Address::null) ++blocks_held;
  CHECK(count_cleared() == kCount);
  CHECK((blocks_held + kCount) * kBlock > 16 << 20);
}

}  // namespace gc::test
