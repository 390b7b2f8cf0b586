/// Sliding mark-compact, in the manner of Kermany and Petrank's Compressor (PLDI 2006).
///
///   1. Mark the live objects.
///   2. Work out from the marks where each will be once the gaps are closed.
///   3. In one pass, set every edge to that address and slide the object down.
///
/// Objects keep their order, and the whole heap can be live. It pays with a second visit to every live object.
#include "gc/stw/kit.h"

namespace gc::mark_compact {

class MarkCompact final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  Span allocate(std::size_t least, std::size_t wanted) override { return space_.take(least, wanted); }
  std::size_t used() const override { return space_.used(); }

  void collect(Collection& c) override {
    c.for_each_root([&](Edge root) { work_.push(root.get()); });
    mark(c);
    c.process_references([&](Address object) { return marks_.is_marked(object); },
                         [&](Edge edge) {
                           work_.push(edge.get());
                           mark(c);
                         });

    const std::uintptr_t new_top = table_.plan(space_.in_use(), space_.bottom());
    slide(c);
    marks_.clear(space_.in_use());
    space_.shrink_to(new_top);
  }

  void mark(Collection& c) {
    while (!work_.is_empty()) {
      const Address object = work_.pop();
      if (marks_.mark(object)) c.for_each_edge(object, [&](Edge edge) { work_.push(edge.get()); });
    }
  }

  /// In address order, so an object overwrites only what is dead or has moved already.
  void slide(Collection& c) {
    const auto update = [&](Edge edge) { edge.set(table_.new_address(edge.get())); };
    c.for_each_root(update);
    marks_.for_each_marked(space_.in_use(), [&](Address object) {
      c.for_each_edge(object, update);
      slide_object(object, table_.new_address(object));
    });
  }

  BumpSpace space_{arena(), arena().max_heap()};
  MarkBits marks_{arena().range()};
  SlidingTable table_{arena().range(), marks_};
  WorkList work_;
};

const RegisterCollector<MarkCompact> kind{"mark-compact"};

}  // namespace gc::mark_compact
