/// A generational collector: a copying nursery over a compacted old space, with a card table between them.
///
///   eden ---(survives a collection)---> survivors ---(and another)---> old
///
/// Most objects die young, so a partial collection traces only the young ones, as Ungar's Generation Scavenging does
/// (1984). Its roots include the old slots that hold young objects, which it finds under the dirty cards. A whole
/// collection marks everything, and slides it into the old space.
///
/// Eden is a share of the heap's target. As the heap fills it shrinks, as in Appel's collector (1989): it may take half
/// of what the old space leaves, since the other half is the room to copy it into.
///
/// Invariant: an old slot that holds a young object lies under a dirty card.
#include <algorithm>
#include <utility>

#include "gc/stw/kit.h"

namespace gc::generational {

/// A larger eden would give objects longer to die, but all of its memory is touched again and again.
constexpr std::size_t kEdenDivisor = 10;
constexpr std::size_t kLeastEden = 64 << 20;
/// Copying a larger object twice would cost more than it is likely to save.
constexpr std::size_t kLargestYoungObject = 512 << 10;
/// Survivors beyond this share of eden become old at once: so many are unlikely to be short-lived.
constexpr std::size_t kSurvivorDivisor = 4;
/// Copies have left the cache by the time they are scanned, and each one's address waits for the last one's size.
constexpr std::size_t kScanAhead = 1024;

class Generational final : public StopTheWorld {
public:
  explicit Generational(Services& services)
      : StopTheWorld(services, {.barriers = {.cards = true}, .collects_partly = true}) {}

private:
  Span allocate(std::size_t least, std::size_t wanted) override {
    const std::size_t young = eden_.used() + from_.used();
    if (least <= kLargestYoungObject) {
      const bool is_eden_full = eden_.used() >= std::max(kLeastEden, target() / kEdenDivisor);
      const bool could_copy = old_.used() + 2 * (young + wanted) <= arena().max_heap();
      return could_copy && !is_eden_full ? eden_.take(least, wanted) : Span{};
    }
    if (old_.used() + least + 2 * young > arena().max_heap()) return {};
    // Stores into a new object skip the barrier, so its cards start dirty.
    const Span object = take_old(least);
    cards().dirty(object);
    return object;
  }

  std::size_t used() const override { return eden_.used() + from_.used() + old_.used(); }
  std::optional<std::size_t> used_by_old() const override { return old_.used(); }
  std::optional<bool> is_old(Address object) const override { return old_.contains(object); }

  void collect(Collection& c) override {
    c.is_whole() ? collect_all(c) : collect_young(c);
    eden_.clear();
    from_.clear();
    std::swap(from_, to_);
  }

  /// The old space gets one object at a time, so it has no gaps and can be walked.
  Span take_old(std::size_t size) {
    const Span object = old_.take(size);
    starts_.record(object);
    return object;
  }

  // A partial collection: Cheney's algorithm, with two spaces to copy into.

  void collect_young(Collection& c) {
    const Span old_objects = old_.in_use();
    scanned_in_old_ = old_.top();
    scanned_in_to_ = to_.bottom();

    c.for_each_root([&](Edge root) { forward(root); });
    cards().clean_each(old_objects, [&](Span dirty) { scan_cards(c, dirty); });
    scan_copies(c);
    c.process_references([&](Address object) { return !is_condemned(object) || is_forwarded(object); },
                         [&](Edge edge) {
                           forward(edge);
                           scan_copies(c);
                         });
  }

  bool is_condemned(Address object) const { return eden_.contains(object) || from_.contains(object); }

  void forward(Edge edge) {
    const Address object = edge.get();
    if (!is_condemned(object)) return;
    const Address copy = is_forwarded(object) ? forwardee(object) : move_object(object, place_for(object));
    edge.set(copy);
    // The object is still young, so the next collection must find this edge too.
    if (to_.contains(copy)) cards().dirty(edge.location());
  }

  Span place_for(Address object) {
    const std::size_t size = size_of(object);
    if (eden_.contains(object) && to_.used() + size <= eden_.used() / kSurvivorDivisor) {
      if (const Span place = to_.take(size)) return place;
    }
    return take_old(size);
  }

  void scan_cards(Collection& c, Span dirty) {
    for (std::uintptr_t at = starts_.first_in(dirty.start); at < dirty.end; at += size_of(Address{at}))
      c.for_each_slot_in(Address{at}, dirty, [&](Edge edge) { forward(edge); });
  }

  /// Scanning the copies in one space may add copies to the other.
  void scan_copies(Collection& c) {
    while (scanned_in_to_ < to_.top() || scanned_in_old_ < old_.top()) {
      std::uintptr_t& scanned = scanned_in_to_ < to_.top() ? scanned_in_to_ : scanned_in_old_;
      const Address copy{scanned};
      __builtin_prefetch(reinterpret_cast<const void*>(scanned + kScanAhead));
      scanned += size_of(copy);
      c.for_each_edge(copy, [&](Edge edge) { forward(edge); });
    }
  }

  // A whole collection: mark, and slide all three spaces into the old one.

  void collect_all(Collection& c) {
    c.for_each_root([&](Edge root) { work_.push(root.get()); });
    mark(c);
    c.process_references([&](Address object) { return marks_.is_marked(object); },
                         [&](Edge edge) {
                           work_.push(edge.get());
                           mark(c);
                         });

    const std::array spaces{old_.in_use(), from_.in_use(), eden_.in_use()};
    std::uintptr_t new_top = old_.bottom();
    for (const Span space : spaces) new_top = table_.plan(space, new_top);
    if (new_top > old_.top() && !old_.take(new_top - old_.top())) fail_to_move();

    const auto update = [&](Edge edge) { edge.set(table_.new_address(edge.get())); };
    c.for_each_root(update);
    for (const Span space : spaces) {
      marks_.for_each_marked(space, [&](Address object) {
        c.for_each_edge(object, update);
        starts_.record(slide_object(object, table_.new_address(object)));
      });
    }

    for (const Span space : spaces) marks_.clear(space);
    cards().clean(old_.in_use());  // nothing is young now
    old_.shrink_to(new_top);
  }

  void mark(Collection& c) {
    while (!work_.is_empty()) {
      const Address object = work_.pop();
      if (marks_.mark(object)) c.for_each_edge(object, [&](Edge edge) { work_.push(edge.get()); });
    }
  }

  BumpSpace old_{arena(), arena().max_heap(), "old"};
  BumpSpace from_{arena(), arena().max_heap() / 2 / kSurvivorDivisor, "survivors"};
  BumpSpace to_{arena(), arena().max_heap() / 2 / kSurvivorDivisor, "survivors"};
  BumpSpace eden_{arena(), arena().max_heap() / 2, "eden"};
  ObjectStarts starts_{arena().range()};
  std::uintptr_t scanned_in_old_ = 0;
  std::uintptr_t scanned_in_to_ = 0;

  MarkBits marks_{arena().range()};
  SlidingTable table_{arena().range(), marks_};
  WorkList work_;
};

const RegisterCollector<Generational> kind{"generational"};

}  // namespace gc::generational
