// This puts large objects where they need not move. Bring in your copying collector for the rest.
#include "gc/stw/kit.h"

namespace gc::student {

class Mine final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  // All spaces share -Xmx. Refuse a request that would leave no room for a copy of every small object.
  Span allocate(std::size_t least, std::size_t wanted) override {
    return least > (64 << 10) ? large_.take(least) : small_.take(least, wanted);
  }
  std::size_t used() const override { return small_.used() + large_.used(); }

  // Mark a large object where you would copy a small one. It has edges too, and no scan pointer will come by.
  void collect(Collection& /*c*/) override { large_.sweep(marks_); }

  BumpSpace small_{arena(), arena().max_heap() / 2};
  LargeObjectSpace large_{arena()};
  MarkBits marks_{arena().range()};
};

const RegisterCollector<Mine> kind{"mine"};

}  // namespace gc::student
