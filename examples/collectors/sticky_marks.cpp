/// Generational collection in which nothing moves: sticky mark bits (Demers, Weiser, Hayes, Boehm, Bobrow and Shenker,
/// "Combining generational and conservative garbage collection", POPL 1990).
///
///   minivm -XX:Collector=examples/collectors/sticky_marks.cpp Main
///
/// It is mark-sweep, but a partial collection leaves the last one's marks in place. So "marked" means "old", and
/// tracing stops at old objects. The old ones that the program has written to since are found under the dirty cards.
#include "gc/stw/kit.h"

namespace {

using namespace gc;

class StickyMarks final : public StopTheWorld {
public:
  explicit StickyMarks(Services& services)
      : StopTheWorld(services, {.barriers = {.cards = true}, .collects_partly = true}) {}

private:
  Span allocate(std::size_t least, std::size_t wanted) override { return space_.allocate(least, wanted, marks_); }
  std::size_t used() const override { return space_.used(); }

  void collect(Collection& c) override {
    const auto keep = [&](Edge edge) { work_.push(edge.get()); };
    space_.for_each_span([&](Span span) {
      if (c.is_whole()) marks_.clear(span);
      // Marks show no boundary between neighbours, so each walk goes on from where the last one ended.
      std::uintptr_t next = span.start;
      cards().clean_each(span, [&](Span dirty) {
        marks_.for_each_marked({next, dirty.end}, [&](Address old) {
          next = std::uintptr_t(old);
          c.for_each_slot_in(old, dirty, keep);
        });
      });
    });

    c.for_each_root(keep);
    mark(c);
    c.process_references([&](Address object) { return marks_.is_marked(object); },
                         [&](Edge edge) {
                           keep(edge);
                           mark(c);
                         });
    space_.start_sweeping(marks_);
  }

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

const RegisterCollector<StickyMarks> kind{"sticky-marks"};

}  // namespace
