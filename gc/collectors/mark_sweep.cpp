/// Mark-sweep (McCarthy, CACM 1960), with segregated free lists and lazy sweeping (Hughes, 1982).
///
/// A collection only marks. Sweeping is left to allocation, which turns the unmarked runs of one block at a time into
/// free chunks, just before the program writes to them. Nothing moves, so the gaps between survivors stay.
#include "gc/stw/kit.h"

namespace gc::mark_sweep {

class MarkSweep final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  /// Reuses a gap if any fits, and takes a free block only when all have been swept.
  Span allocate(std::size_t least, std::size_t wanted) override {
    do {
      if (const Span chunk = space_.take(least, wanted)) return chunk;
    } while (space_.sweep_for(least, marks_) || space_.grow_for(least));
    return {};
  }

  std::size_t used() const override { return space_.used(); }

  void collect(Collection& c) override {
    space_.for_each_span([&](Span span) { marks_.clear(span); });

    c.for_each_root([&](Edge root) { work_.push(root.get()); });
    mark(c);
    c.process_references([&](Address object) { return marks_.is_marked(object); },
                         [&](Edge edge) {
                           work_.push(edge.get());
                           mark(c);
                         });
    space_.start_sweeping(marks_);
  }

  /// An object is tested when it leaves the list, not when it joins, since by then it has been fetched.
  void mark(Collection& c) {
    while (!work_.is_empty()) {
      const Address object = work_.pop();
      if (marks_.mark(object)) c.for_each_edge(object, [&](Edge edge) { work_.push(edge.get()); });
    }
  }

  FreeListSpace space_{arena()};
  MarkBits marks_{arena().range()};
  WorkList work_;
};

const RegisterCollector<MarkSweep> kind{"mark-sweep"};

}  // namespace gc::mark_sweep
