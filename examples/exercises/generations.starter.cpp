// This declares a card barrier and partial collections, so that the base asks for them. It does neither kind yet.
#include "gc/stw/kit.h"

namespace gc::student {

class Mine final : public StopTheWorld {
public:
  explicit Mine(Services& services) : StopTheWorld(services, {.barriers = {.cards = true}, .collects_partly = true}) {}

private:
  Span allocate(std::size_t least, std::size_t wanted) override { return nursery_.take(least, wanted); }
  std::size_t used() const override { return nursery_.used() + old_.used(); }

  // Unless c.is_whole(), copy only what lives in the nursery, into old_. Besides the roots, the old slots under dirty
  // cards keep it alive: see cards().clean_each(), ObjectStarts and c.for_each_slot_in().
  void collect(Collection& /*c*/) override { nursery_.clear(); }

  BumpSpace nursery_{arena(), arena().max_heap() / 4};
  BumpSpace old_{arena(), arena().max_heap()};
};

const RegisterCollector<Mine> kind{"mine"};

}  // namespace gc::student
