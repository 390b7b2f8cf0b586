/// Hears each step of each collection, for `minivm-lab watch`. The kit reports them, so a collector need not.
///
/// A `location` is the address of a slot or of a root. The heap also gets the call barrier, and on_store() must pass
/// each call on to the collector.
/// Threads: any, many at once. No call is a safepoint.
#pragma once

#include <mutex>
#include <string_view>

#include "gc/barriers/mutator.h"
#include "support/function_ref.h"

namespace gc {

class Watcher : public StoreListener {
public:
  /// How the collector came to an edge.
  enum class Source : std::uint8_t { root, object, remembered, weak, finalizer };
  enum class Fate : std::uint8_t { not_judged, live, dead };

  /// A slow path that had an effect.
  struct Barrier {
    bool is_store;
    std::uintptr_t location;
    Address object;  ///< that was loaded, or overwritten
    bool has_healed = false;
    bool has_marked = false;
    bool has_remembered = false;
  };

  /// A minor collection may lie inside a major one.
  virtual void collection_began(std::string_view title) = 0;
  virtual void collection_ended() = 0;
  /// For a pause, both are called while the program is stopped.
  virtual void phase_began(std::string_view name, bool is_pause) = 0;
  virtual void phase_ended() = 0;

  /// Once it is false it stays so, and all that follows may be left out.
  virtual bool follows_objects() const = 0;

  /// In a pause.
  virtual void marking_began(support::FunctionRef<bool(Address)> is_judged) = 0;
  /// Instead, for a collection that does not say which objects it judges.
  virtual void partial_marking_began() = 0;
  virtual void scanning(Address object) = 0;
  virtual void followed(Source source, std::uintptr_t location, Address object) = 0;
  virtual void scanned(Address object) = 0;
  /// Some may be null now.
  virtual void weak_slots_processed() = 0;
  /// While the dead objects are still there.
  virtual void judged(support::FunctionRef<Fate(Address)> fate_of) = 0;

  /// In a pause an object has got a new address, and the edge at `location`, unless that is 0, now holds it. Until the
  /// pause ends the object is known by both.
  virtual void forwarded(std::uintptr_t location, Address from, Address to, bool is_copied) = 0;
  /// Beside the program. The caller has held `mutex` since before anyone could learn the new address.
  virtual void relocated(Address from, Address to) = 0;
  virtual void healed(std::uintptr_t location, Address object) = 0;
  virtual void barrier_fired(const Barrier& barrier) = 0;

  /// Orders the events. Whoever holds it waits for no other thread.
  std::recursive_mutex mutex;

protected:
  ~Watcher() = default;
};

/// Set before the heap is made, or never.
inline Watcher* watcher = nullptr;

inline bool are_objects_watched() { return watcher && watcher->follows_objects(); }

}  // namespace gc
