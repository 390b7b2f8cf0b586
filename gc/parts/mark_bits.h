/// A mark bit for each word of the heap. Marking an object sets the bits of all its words, so the bitmap alone shows
/// where the gaps are, and how much lies below any object.
///
/// Threads: one writer, while nobody reads.
#pragma once

#include <algorithm>
#include <bit>

#include "gc/object/shape.h"
#include "gc/parts/side_table.h"

namespace gc {

class MarkBits {
public:
  /// The bytes whose bits share a word.
  static constexpr std::size_t kChunkSize = 64 * 8;

  explicit MarkBits(Span heap) : words_(heap) {}

  /// Also for an address inside an object.
  bool is_marked(Address object) const { return (words_[object] >> index_of(std::uintptr_t(object)) & 1) != 0; }
  /// Returns whether it had no mark before.
  bool mark(Address object) {
    if (is_marked(object)) return false;
    for_each_word(extent_of(object), [](std::uint64_t& word, std::uint64_t mask) { word |= mask; });
    return true;
  }
  void unmark(Address object) { clear(extent_of(object)); }
  /// Writes only where bits are set, so that untouched parts of the table stay without memory.
  void clear(Span span) {
    for_each_word(span, [](std::uint64_t& word, std::uint64_t mask) {
      if (word & mask) word &= ~mask;
    });
  }

  std::size_t marked_bytes(Span span) const {
    std::size_t count = 0;
    for_each_word(span, [&](std::uint64_t word, std::uint64_t mask) { count += std::popcount(word & mask); });
    return count * 8;
  }

  /// In address order. `span` does not start inside a marked object. `visit` may move the object.
  template <class Visit>
  void for_each_marked(Span span, Visit&& visit) const {
    while ((span.start = next(span, true)) < span.end) {
      const Address object{span.start};
      span.start += size_of(object);
      visit(object);
    }
  }

  /// Each longest run of unmarked memory. Touches no object.
  template <class Visit>
  void for_each_gap(Span span, Visit&& visit) const {
    while ((span.start = next(span, false)) < span.end) {
      const Span gap{span.start, next(span, true)};
      span.start = gap.end;
      visit(gap);
    }
  }

private:
  static unsigned index_of(std::uintptr_t address) { return address / 8 % 64; }

  /// The first address with that mark, or the span's end.
  std::uintptr_t next(Span span, bool is_marked) const {
    for (std::uintptr_t at = span.start; at < span.end; at = (at | (kChunkSize - 1)) + 1) {
      const std::uint64_t wanted = (is_marked ? words_[at] : ~words_[at]) >> index_of(at);
      if (wanted != 0) return std::min(span.end, at + std::size_t(std::countr_zero(wanted)) * 8);
    }
    return span.end;
  }

  /// Gives each word, with the mask of its bits that lie in the span.
  template <class Visit>
  void for_each_word(Span span, Visit&& visit) const {
    if (!span) return;
    std::uint64_t* word = &words_[span.start];
    std::uint64_t mask = ~std::uint64_t{0} << index_of(span.start);
    for (const std::uint64_t* last = &words_[span.end - 8]; word != last; mask = ~std::uint64_t{0})
      visit(*word++, mask);
    visit(*word, mask & ~std::uint64_t{0} >> (63 - index_of(span.end - 8)));
  }

  SideTable<std::uint64_t, kChunkSize> words_;
};

}  // namespace gc
