/// The order of a collection's steps. One thread runs them all, so the generations take turns and no phase races
/// another.
///
///   a young cycle   PAUSE mark start, mark, PAUSE mark end, clear references, select, PAUSE relocate start, relocate
///   an old cycle    mark, PAUSE mark end, clear references, select, a young cycle, relocate
///
/// Every flip of the colours happens in a young cycle, so an old cycle borrows one to start and one to finish.
#pragma once

#include "gc/collectors/concurrent/control/clearer.h"
#include "gc/collectors/concurrent/control/evacuator.h"
#include "gc/collectors/concurrent/control/marker.h"

namespace gc::concurrent {

class Coordinator {
public:
  /// `after_collection` runs while no object is moving.
  Coordinator(const Phases::Setting& setting, bool clears_young, Marker& marker, Clearer& clearer, Evacuator& evacuator,
              std::function<void()> after_collection)
      : setting_(setting),
        clears_young_(clears_young),
        marker_(marker),
        clearer_(clearer),
        evacuator_(evacuator),
        after_collection_(std::move(after_collection)) {}

  /// On the coordinator's thread, or a test's while that one is idle. A minor collection may run inside a major one.
  void collect(const Order& order);

private:
  /// What a young cycle does besides its own work.
  enum class Role : std::uint8_t {
    plain,
    promote_all,
    /// Starts old marking too, and finds its roots.
    start_old,
    /// Its flip also serves the old pages that were selected. They must move before the next mark starts.
    flip_old,
  };

  static std::string title_for(const Order& order, Role role);
  void young_cycle(const Order& order, const CollectionLog::Subject& collection, Role role);
  void old_cycle(const Order& order, const CollectionLog::Subject& collection);

  const Phases::Setting setting_;
  const bool clears_young_;
  Marker& marker_;
  Clearer& clearer_;
  Evacuator& evacuator_;
  std::function<void()> after_collection_;
};

}  // namespace gc::concurrent
