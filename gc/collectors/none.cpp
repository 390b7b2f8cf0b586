/// No collector at all: memory is handed out until it runs out, as under HotSpot's Epsilon.
///
/// The program pays for no barrier and no collection, so this is the baseline of every figure for overhead.
#include "gc/stw/kit.h"

namespace gc::none {

class None final : public StopTheWorld {
public:
  explicit None(Services& services) : StopTheWorld(services, {.never_collects = true}) {}

private:
  Span allocate(std::size_t least, std::size_t wanted) override { return space_.take(least, wanted); }
  void collect(Collection& /*collection*/) override {}
  std::size_t used() const override { return space_.used(); }

  BumpSpace space_{arena(), arena().max_heap()};
};

const RegisterCollector<None> kind{"none"};

}  // namespace gc::none
