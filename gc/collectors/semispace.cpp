/// Cheney's copying collector ("A nonrecursive list compacting algorithm", CACM 1970).
///
/// The program allocates in one half of the heap. A collection copies the live objects into the other half, and the
/// halves change roles. The copies are their own work list:
///
///   to-space   [ scanned: black | copied, not yet scanned: grey | free ]
///                               ^ scanned_                      ^ top
///
/// Its time goes only on live objects, and it leaves no gaps. The price is half of the heap.
#include <utility>

#include "gc/stw/kit.h"

namespace gc::semispace {

class Semispace final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  Span allocate(std::size_t least, std::size_t wanted) override { return to_.take(least, wanted); }
  std::size_t used() const override { return to_.used(); }

  void collect(Collection& c) override {
    std::swap(from_, to_);
    scanned_ = to_.bottom();

    c.for_each_root([&](Edge root) { forward(root); });
    scan(c);
    c.process_references([&](Address object) { return !from_.contains(object) || is_forwarded(object); },
                         [&](Edge edge) {
                           forward(edge);
                           scan(c);
                         });
    from_.clear();
  }

  /// Makes an edge hold its object's copy, and makes that copy if this edge is the first to get here.
  void forward(Edge edge) {
    const Address object = edge.get();
    if (!from_.contains(object)) return;
    edge.set(is_forwarded(object) ? forwardee(object) : move_object(object, to_.take(size_of(object))));
  }

  /// Scanning a copy may add more behind it. When the scan catches up with the top, nothing is grey.
  void scan(Collection& c) {
    while (scanned_ < to_.top()) {
      const Address copy{scanned_};
      scanned_ += size_of(copy);
      c.for_each_edge(copy, [&](Edge edge) { forward(edge); });
    }
  }

  BumpSpace from_{arena(), arena().max_heap() / 2};
  BumpSpace to_{arena(), arena().max_heap() / 2};
  std::uintptr_t scanned_ = 0;
};

const RegisterCollector<Semispace> kind{"semispace"};

}  // namespace gc::semispace
