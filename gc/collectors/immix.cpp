/// Immix (Blackburn and McKinley, "Immix: a mark-region garbage collector with space efficiency, fast collection, and
/// mutator performance", PLDI 2008).
///
/// Blocks of 32 KiB are divided into lines of 128 bytes. Marking an object marks its lines, and the program then bumps
/// through each *hole* of unmarked lines. When the heap has become fragmented, a collection also *evacuates* the
/// sparsest blocks as it marks, for as long as it has room, and leaves the rest of their objects where they are.
///
/// Two departures from the paper: every line of an object is marked, so none is skipped for safety; and blocks are
/// chosen for evacuation by their live bytes, not their number of holes.
#include <algorithm>

#include "gc/stw/kit.h"

namespace gc::immix {

constexpr std::size_t kLineSize = 128;
constexpr std::size_t kBlockSize = BlockSpace::kBlockSize;
/// The paper's headroom: 2.5% of the heap is kept free to evacuate into.
constexpr std::size_t kHeadroomDivisor = 40;
/// Evacuate when more than this share of the blocks in use was holes after the last collection.
constexpr std::size_t kFragmentedDivisor = 4;

class Immix final : public StopTheWorld {
public:
  using StopTheWorld::StopTheWorld;

private:
  struct Block {
    std::uint32_t live_bytes;  ///< as the last collection found them; 0 if the block is newer
    bool is_evacuating;
  };

  Span allocate(std::size_t least, std::size_t wanted) override {
    if (least > BlockSpace::kLargestObject) return has_room_for(least) ? large_.take(least) : Span{};
    const Span span = take_small(least, wanted);
    used_in_blocks_ += span.size();
    has_allocated_ |= bool(span);
    return span;
  }

  std::size_t used() const override { return used_in_blocks_ + large_.used(); }

  bool has_room_for(std::size_t size) { return arena().room() >= size + arena().max_heap() / kHeadroomDivisor; }
  Span take_free_block() { return has_room_for(kBlockSize) ? space_.take() : Span{}; }

  Span take_small(std::size_t least, std::size_t wanted) {
    if (const Span span = hole_.take(least, wanted)) return span;
    // An object of more than a line would skip many small holes, so it overflows into a block of its own kind.
    if (least > kLineSize) {
      if (overflow_.size() < least) overflow_ = take_free_block();
      if (overflow_) return overflow_.take(least, wanted);
    }
    do {
      hole_ = next_hole();
    } while (hole_ && hole_.size() < least);
    return hole_.take(least, wanted);
  }

  /// From the partly used blocks, in address order, and then whole free blocks.
  Span next_hole() {
    for (; !recyclable_.empty(); recyclable_.pop_back()) {
      Span& rest = recyclable_.back();
      while (rest && is_line_marked_[rest.start]) rest.start += kLineSize;
      const std::uintptr_t start = rest.start;
      while (rest && !is_line_marked_[rest.start]) rest.start += kLineSize;
      if (start != rest.start) return {start, rest.start};
    }
    return take_free_block();
  }

  void collect(Collection& c) override {
    if (is_fragmented_ || c.wants_compaction()) choose_blocks_to_evacuate(c.wants_compaction());
    for (const Span block : space_.blocks()) {
      marks_.clear(block);
      std::ranges::fill(is_line_marked_.of(block), false);
    }
    for (const Span pages : large_.objects()) marks_.clear(pages);

    c.for_each_root([&](Edge root) { visit(root); });
    mark(c);
    c.process_references([&](Address object) { return marks_.is_marked(object) || is_forwarded(object); },
                         [&](Edge edge) {
                           visit(edge);
                           mark(c);
                         });
    sweep();
  }

  /// After allocation, what is live in a block is a guess. A wrong one fills free blocks and may empty none, so it must
  /// leave half of the headroom: with no free block, nothing could ever move again.
  std::size_t room_for_copies() {
    const std::size_t kept = has_allocated_ ? arena().max_heap() / kHeadroomDivisor / 2 : 0;
    return arena().room() - std::min(kept, arena().room());
  }

  /// The sparsest first, while what was live in them would fit into the free blocks.
  void choose_blocks_to_evacuate(bool is_pressing) {
    const std::size_t densest = is_pressing ? kBlockSize - kLineSize : kBlockSize / 2;
    std::vector<Span> blocks = space_.blocks();
    std::ranges::sort(blocks, {}, [&](Span block) { return blocks_[block.start].live_bytes; });
    // Up to a quarter of each block of copies may be left over at its end.
    std::size_t room = std::min(room_for_copies() / 4 * 3, used_in_blocks_ / kFragmentedDivisor);
    for (const Span span : blocks) {
      Block& block = blocks_[span.start];
      if (block.live_bytes == 0) continue;
      if (block.live_bytes > room || block.live_bytes > densest) return;
      room -= block.live_bytes;
      block.is_evacuating = true;
    }
  }

  void visit(Edge edge) {
    if (blocks_[edge.get()].is_evacuating) edge.set(evacuate(edge.get()));
    work_.push(edge.get());
  }

  /// Opportunistic: without room the object is marked where it is, and later edges leave it there.
  Address evacuate(Address object) {
    if (is_forwarded(object)) return forwardee(object);
    const std::size_t size = size_of(object);
    if (copies_.size() < size && !is_out_of_room_) {
      copies_ = room_for_copies() > 0 ? space_.take() : Span{};
      is_out_of_room_ = !copies_;
    }
    return is_out_of_room_ ? object : move_object(object, copies_.take(size, size));
  }

  void mark(Collection& c) {
    while (!work_.is_empty()) {
      const Address object = work_.pop();
      if (!marks_.mark(object)) continue;
      if (space_.contains(object))
        for (bool& is_marked : is_line_marked_.of(extent_of(object))) is_marked = true;
      c.for_each_edge(object, [&](Edge edge) { visit(edge); });
    }
  }

  /// Sorts the blocks into free, recyclable and full. Their holes are found later, by allocation.
  void sweep() {
    large_.sweep(marks_);
    hole_ = overflow_ = copies_ = {};
    is_out_of_room_ = has_allocated_ = false;
    recyclable_.clear();
    used_in_blocks_ = 0;
    space_.free_if([&](Span block) {
      const std::size_t live = std::ranges::count(is_line_marked_.of(block), true) * kLineSize;
      blocks_[block.start] = {.live_bytes = std::uint32_t(marks_.marked_bytes(block)), .is_evacuating = false};
      used_in_blocks_ += live;
      if (live != 0 && live != kBlockSize) recyclable_.push_back(block);
      return live == 0;
    });
    std::ranges::reverse(recyclable_);

    const std::size_t held = space_.blocks().size() * kBlockSize;
    is_fragmented_ = held - used_in_blocks_ > held / kFragmentedDivisor;
  }

  BlockSpace space_{arena()};
  LargeObjectSpace large_{arena()};
  SideTable<Block, kBlockSize> blocks_{arena().range()};
  SideTable<bool, kLineSize> is_line_marked_{arena().range()};
  MarkBits marks_{arena().range()};
  WorkList work_;

  /// What is left to search of each, highest first.
  std::vector<Span> recyclable_;
  Span hole_;
  Span overflow_;
  std::size_t used_in_blocks_ = 0;

  bool has_allocated_ = false;  ///< since the last collection
  bool is_fragmented_ = false;
  Span copies_;
  bool is_out_of_room_ = false;
};

const RegisterCollector<Immix> kind{"immix"};

}  // namespace gc::immix
