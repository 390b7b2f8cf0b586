// This allocates in one half of the heap, but its collections keep nothing. docs/collectors.md lists the parts.
#include "gc/stw/kit.h"

namespace gc::student {

class Mine final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  Span allocate(std::size_t least, std::size_t wanted) override { return halves_[current_].take(least, wanted); }
  std::size_t used() const override { return halves_[current_].used(); }

  void collect(Collection& c) override {
    BumpSpace& from = halves_[current_];
    current_ = 1 - current_;
    // Copy each root's object with move_object(), unless is_forwarded() says that it has a copy. Then set the edge.
    c.for_each_root([](Edge /*root*/) {});
    // Do the same for the edges of each copy, which c.for_each_edge() gives.
    // Then say which objects are alive, and keep those that the base hands you.
    c.process_references([](Address /*object*/) { return false; }, [](Edge /*edge*/) {});
    from.clear();
  }

  BumpSpace halves_[2]{{arena(), arena().max_heap() / 2}, {arena(), arena().max_heap() / 2}};
  int current_ = 0;
};

const RegisterCollector<Mine> kind{"mine"};

}  // namespace gc::student
