// Cheney's algorithm for small objects, and mark-sweep for large ones, which need no room for a copy.
#include <utility>

#include "gc/stw/kit.h"

namespace gc::student {

constexpr std::size_t kLargestSmallObject = 64 << 10;
/// A space claims its memory in steps.
constexpr std::size_t kSlack = 512 << 10;

class Hybrid final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  Span allocate(std::size_t least, std::size_t wanted) override {
    const bool is_large = least > kLargestSmallObject;
    const std::size_t needed = large_.used() + 2 * to_.used() + (is_large ? least : 2 * wanted) + kSlack;
    if (needed > arena().max_heap()) return {};
    return is_large ? large_.take(least) : to_.take(least, wanted);
  }
  std::size_t used() const override { return to_.used() + large_.used(); }

  void collect(Collection& c) override {
    for (const Span pages : large_.objects()) marks_.clear(pages);
    std::swap(from_, to_);
    scanned_ = to_.bottom();

    const auto is_live = [&](Address object) {
      return large_.contains(object) ? marks_.is_marked(object) : !from_.contains(object) || is_forwarded(object);
    };
    c.for_each_root([&](Edge root) { keep(root); });
    scan(c);
    c.process_references(is_live, [&](Edge edge) {
      keep(edge);
      scan(c);
    });
    large_.sweep(marks_);
    from_.clear();
  }

  void keep(Edge edge) {
    const Address object = edge.get();
    if (from_.contains(object)) {
      edge.set(is_forwarded(object) ? forwardee(object) : move_object(object, to_.take(size_of(object))));
    } else if (large_.contains(object) && marks_.mark(object)) {
      grey_large_.push(object);
    }
  }

  /// Scanning an object of either kind may find more of the other.
  void scan(Collection& c) {
    while (scanned_ < to_.top() || !grey_large_.is_empty()) {
      const bool is_copy = scanned_ < to_.top();
      const Address object = is_copy ? Address{scanned_} : grey_large_.pop();
      if (is_copy) scanned_ += size_of(object);
      c.for_each_edge(object, [&](Edge edge) { keep(edge); });
    }
  }

  LargeObjectSpace large_{arena()};
  MarkBits marks_{arena().range()};
  WorkList grey_large_;
  BumpSpace from_{arena(), arena().max_heap() / 2};
  BumpSpace to_{arena(), arena().max_heap() / 2};
  std::uintptr_t scanned_ = 0;
};

const RegisterCollector<Hybrid> kind{"hybrid"};

}  // namespace gc::student
