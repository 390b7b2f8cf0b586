/// The second half of a cycle: choosing the pages that are worth emptying, the flip, and moving their objects.
///
/// Threads: the coordinator.
#pragma once

#include "gc/collectors/concurrent/control/phases.h"
#include "gc/collectors/concurrent/relocation/relocator.h"
#include "gc/parts/critical_gate.h"

namespace gc::concurrent {

class Evacuator {
public:
  Evacuator(const Settings& settings, Palette& palette, PageTable& pages, PageAllocator& allocator, StallQueue& stalls,
            Marks& marks, Relocator& relocator, RememberedSet& remembered, CriticalGate& critical_gate)
      : settings_(settings),
        palette_(palette),
        pages_(pages),
        allocator_(allocator),
        stalls_(stalls),
        marks_(marks),
        relocator_(relocator),
        remembered_(remembered),
        critical_gate_(critical_gate) {}

  /// Marking has healed every slot that needed the generation's last tables.
  void drop_tables(Phases& cycle);
  /// Frees the empty pages, installs forwarding tables for those worth moving (all, if there is no `limit`), and ages
  /// the rest. Young pages become old from the age `threshold` on. Returns those that do so where they are.
  std::vector<Page*> select(Phases& cycle, std::vector<Page*> judged, std::optional<double> limit, int threshold = 0);
  bool has_selected(Generation generation) const { return !relocator_.tables(generation).empty(); }

  /// The pause after which the tables count.
  void flip(Phases& young_cycle, bool with_old);
  /// Moves what select() chose.
  void evacuate(Phases& cycle);
  /// For the pages that select() returned.
  void remember_slots_in(Phases& cycle, const std::vector<Page*>& promoted);

private:
  void install_tables(Phases& cycle, const std::vector<Page*>& moving, support::FunctionRef<Age(const Page&)> new_age);
  /// For a page that holds nothing live, or whose objects have all moved.
  void free_page(Page& page);

  const Settings& settings_;
  Palette& palette_;
  PageTable& pages_;
  PageAllocator& allocator_;
  StallQueue& stalls_;
  Marks& marks_;
  Relocator& relocator_;
  RememberedSet& remembered_;
  CriticalGate& critical_gate_;
};

}  // namespace gc::concurrent
