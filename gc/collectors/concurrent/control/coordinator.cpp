#include "gc/collectors/concurrent/control/coordinator.h"

namespace gc::concurrent {

void Coordinator::collect(const Order& order) {
  setting_.log.collection(order.is_major(), order.cause, [&](const CollectionLog::Subject& collection) {
    if (!order.is_major()) return young_cycle(order, collection, order.promote_all ? Role::promote_all : Role::plain);
    if (order.promote_all) young_cycle(order, collection, Role::promote_all);
    young_cycle(order, collection, Role::start_old);
    old_cycle(order, collection);
  });
  after_collection_();
  setting_.schedule.collection_ended(order);
}

void Coordinator::young_cycle(const Order& order, const CollectionLog::Subject& collection, Role role) {
  Phases cycle(setting_, Generation::young, order, collection, title_for(order, role));
  cycle.begin();
  marker_.start(cycle, role == Role::start_old);
  marker_.mark(cycle);
  if (clears_young_) clearer_.process_references(cycle);
  marker_.report_fates(Generation::young);

  evacuator_.drop_tables(cycle);
  std::vector<Page*> promoted;
  cycle.concurrent("Concurrent Select Relocation Set", [&] {
    std::vector<Page*> judged = marker_.judged_pages(Generation::young);
    const director::Decision advice = cycle.report_marks(judged);
    const bool promote_all = role == Role::promote_all || order.is_last_resort;
    // What a last resort leaves uncompacted here, its old cycle judges. Later young cycles get no second chance.
    const bool compact_all = order.is_last_resort && role != Role::promote_all;
    promoted = evacuator_.select(cycle, std::move(judged), compact_all ? std::nullopt : advice.relocation_limit,
                                 promote_all ? 0 : *advice.tenuring_threshold);
  });

  evacuator_.flip(cycle, role == Role::flip_old);
  cycle.concurrent("Concurrent Relocate", [&] {
    evacuator_.evacuate(cycle);
    evacuator_.remember_slots_in(cycle, promoted);
  });
  cycle.end();
}

void Coordinator::old_cycle(const Order& order, const CollectionLog::Subject& collection) {
  Phases cycle(setting_, Generation::old, order, collection, "Old Generation");
  cycle.yield_to([this](const Order& minor) { collect(minor); });
  cycle.begin();
  marker_.mark(cycle);
  clearer_.process_references(cycle);
  std::vector<Page*> judged = marker_.judged_pages(Generation::old);
  marker_.report_fates(Generation::old);
  const director::Decision advice = cycle.report_marks(judged);
  setting_.schedule.old_work_begins();

  evacuator_.drop_tables(cycle);
  cycle.concurrent("Concurrent Select Relocation Set", [&] {
    evacuator_.select(cycle, std::move(judged), order.is_last_resort ? std::nullopt : advice.relocation_limit);
    marker_.release_tables();
  });

  if (evacuator_.has_selected(Generation::old)) {
    cycle.uncounted([&] { young_cycle(order, collection, Role::flip_old); });
    cycle.concurrent("Concurrent Relocate", [&] { evacuator_.evacuate(cycle); });
  }
  cycle.end();
}

std::string Coordinator::title_for(const Order& order, Role role) {
  switch (role) {
    case Role::plain: break;
    case Role::promote_all: return "Young Generation (Promote All)";
    case Role::start_old: return order.promote_all ? "Young Generation (Collect Roots)" : "Young Generation";
    case Role::flip_old: return "Young Generation (Relocate Old)";
  }
  return "Young Generation";
}

}  // namespace gc::concurrent
