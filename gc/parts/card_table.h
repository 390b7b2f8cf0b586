/// The memory behind the card barrier, and finding what is dirty in it.
///
/// Threads: mutators dirty cards, and a collector reads them in a pause.
#pragma once

#include <cstring>

#include "gc/barriers/kinds.h"
#include "gc/parts/mapping.h"

namespace gc {

class CardTable {
public:
  /// `heap` is aligned to a page.
  explicit CardTable(Span heap)
      : heap_(heap), bytes_(heap.size() / Cards::kSize + 8), cards_{bytes_.start() - (heap.start >> Cards::kShift)} {}

  Cards cards() const { return cards_; }
  bool is_dirty(std::uintptr_t address) const { return *byte_of(address) != 0; }
  /// An address outside the heap, such as a root's, has no card and needs none.
  void dirty(std::uintptr_t address) {
    if (heap_.contains(address)) cards_.dirty(address);
  }
  void dirty(Span span) { cards_.dirty(span); }

  /// Cleans each run of dirty cards in `span`, which starts at a card, and then visits its memory. `visit` may dirty
  /// those cards again.
  template <class Visit>
  void clean_each(Span span, Visit&& visit) {
    if (!span) return;
    std::uint8_t* const first = byte_of(span.start);
    std::uint8_t* const end = byte_of(span.end - 1) + 1;
    for (std::uint8_t* card = first; (card = static_cast<std::uint8_t*>(std::memchr(card, 1, end - card)));) {
      const std::uintptr_t start = span.start + (card - first) * Cards::kSize;
      for (; card != end && *card != 0; ++card) *card = 0;
      const std::uintptr_t run_end = span.start + (card - first) * Cards::kSize;
      visit(Span{start, run_end < span.end ? run_end : span.end});
    }
  }
  void clean(Span span) {
    clean_each(span, [](Span) {});
  }

private:
  std::uint8_t* byte_of(std::uintptr_t address) const { return reinterpret_cast<std::uint8_t*>(&cards_.of(address)); }

  Span heap_;
  Mapping bytes_;
  Cards cards_;
};

}  // namespace gc
