/// For each card, the object that covers its first byte: where to start scanning when the card is dirty.
///
/// It serves a space without gaps, every object of which has been recorded.
/// Threads: one at a time.
#pragma once

#include "gc/barriers/kinds.h"
#include "gc/parts/side_table.h"

namespace gc {

class ObjectStarts {
public:
  explicit ObjectStarts(Span heap) : words_back_(heap) {}

  void record(Span object) {
    for (std::uintptr_t card = (object.start + Cards::kSize - 1) & ~(Cards::kSize - 1); card < object.end;
         card += Cards::kSize)
      words_back_[card] = std::uint32_t((card - object.start) / 8);
  }

  std::uintptr_t first_in(std::uintptr_t card) const { return card - std::size_t{words_back_[card]} * 8; }

private:
  SideTable<std::uint32_t, Cards::kSize> words_back_;
};

}  // namespace gc
