/// One young cycle:
///
///   PAUSE mark start -> mark -> PAUSE mark end -> clear references -> select -> PAUSE relocate start -> relocate
///
/// Every flip of the colours happens in a young cycle, so an old cycle borrows one to start and one to finish.
#pragma once

#include "gc/control/cycle.h"

namespace gc {

class YoungCycle final : private Cycle {
public:
  enum class Role : std::uint8_t {
    plain,
    promote_all,
    /// Starts old marking too, and finds its roots.
    start_old,
    /// Its flip also serves the old pages that were selected. They must move before the next mark starts.
    flip_old,
  };

  YoungCycle(Collector& collector, const Order& order, std::uint64_t id, Role role);

  void run();

private:
  void start_marking();
  void mark_roots();
  void drain_marks() override;
  void select_and_age();
  void start_relocating();
  void relocate();

  const Role role_;
  /// Pages that become old where they are.
  std::vector<Page*> relabelled_;
};

}  // namespace gc
