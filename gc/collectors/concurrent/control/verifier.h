/// -XX:+VerifyHeap: walks all that is reachable, trusting no marks, and aborts on the first broken invariant.
///
/// Threads: the coordinator, in a pause, while no object is moving.
#pragma once

#include <string_view>

#include "gc/binding.h"
#include "gc/collectors/concurrent/references/resurrection_block.h"
#include "gc/collectors/concurrent/relocation/relocator.h"
#include "gc/object/root_table.h"

namespace gc::concurrent {

/// What the pause has just done.
enum class Checkpoint : std::uint8_t { mark_start, young_mark_end, old_mark_end };

class Verifier {
public:
  Verifier(Binding& binding, RootTable& roots, const Palette& palette, const PageTable& pages, const Marks& marks,
           Relocator& relocator, const RememberedSet& remembered, const ResurrectionBlock& resurrection)
      : binding_(binding),
        roots_(roots),
        palette_(palette),
        pages_(pages),
        marks_(marks),
        relocator_(relocator),
        remembered_(remembered),
        resurrection_(resurrection) {}

  /// `phase` is for the report.
  void check(std::string_view phase, Checkpoint checkpoint);

private:
  class Walk;

  Binding& binding_;
  RootTable& roots_;
  const Palette& palette_;
  const PageTable& pages_;
  const Marks& marks_;
  Relocator& relocator_;
  const RememberedSet& remembered_;
  const ResurrectionBlock& resurrection_;
};

/// Fills a page that is about to be freed with bytes that are no object's header.
void poison(const Page& page);

}  // namespace gc::concurrent
