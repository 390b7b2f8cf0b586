/// Which objects are known to be live.
///
/// Invariant (snapshot at the beginning): whatever was reachable when a generation's marking started gets marked, and
/// pages that joined the generation since count as live. A page has mark bits only from then until its fate is
/// decided.
/// Threads: any may mark. Marking starts and ends in pauses.
#pragma once

#include "gc/barriers/mutator.h"
#include "gc/collectors/concurrent/marking/mark_queue.h"
#include "gc/collectors/concurrent/memory/pacer.h"
#include "gc/collectors/concurrent/memory/page_table.h"
#include "gc/object/shape.h"
#include "gc/parts/side_bitmap.h"

namespace gc::concurrent {

/// A mutator's state under this collector.
struct MarkingState : PacedState {
  /// What its barriers have marked, and no worker has heard of yet.
  PerGeneration<MarkStack> marked;
};

inline PerGeneration<MarkStack>& marked_by(Mutator& mutator) {
  return static_cast<MarkingState*>(mutator.state)->marked;
}

class Marks {
public:
  explicit Marks(PageTable& pages)
      : pages_(pages), bitmap_(pages.start(), pages.size()), finalizable_(pages.start(), pages.size()) {}

  void start(Generation generation) { marking_since_[generation] = started_at_[generation] = pages_.clock(); }
  void end(Generation generation) { marking_since_[generation] = 0; }
  bool is_running(Generation generation) const { return marking_since_[generation] != 0; }
  bool is_any_running() const { return (marking_since_[Generation::young] | marking_since_[Generation::old]) != 0; }

  /// Whether a marking that is under way must find the live objects of a page with this label.
  bool is_collecting(Label label) const { return label.birth < marking_since_[label.generation]; }
  /// Returns whether the caller marked it first, and so must have it scanned.
  bool mark(Address object) { return bitmap_.set(std::uintptr_t(object)); }
  bool is_marked(Address object) const { return bitmap_.test(std::uintptr_t(object)); }
  void prefetch(Address object) const { bitmap_.prefetch(std::uintptr_t(object)); }

  Generation generation_of(Address object) const { return pages_.page_of(object).label().generation; }

  /// A second mark, for old objects that nothing but a finalizer is known to reach. As mark(), but false also for an
  /// object that needs no mark.
  bool mark_finalizable(Address object) {
    return was_missed(object, Generation::old) && finalizable_.set(std::uintptr_t(object));
  }
  bool is_finalizable(Address object) const { return finalizable_.test(std::uintptr_t(object)); }
  /// Once no weak slot is left to judge, turns a page's finalizable marks into ordinary ones.
  void merge_finalizable(Page& page) {
    if (!page.has_finalizable.exchange(false, std::memory_order_relaxed)) return;
    finalizable_.for_each(page.start, marked_extent(page), [&](std::uintptr_t object) {
      if (!mark(Address{object})) return;
      page.live_bytes.fetch_add(size_of(Address{object}), std::memory_order_relaxed);
      page.live_objects.fetch_add(1, std::memory_order_relaxed);
    });
    finalizable_.clear(page.start, marked_extent(page));
  }

  /// The barriers' way to mark. `object` is current, and not null.
  void keep_alive(PerGeneration<MarkStack>& stacks, Address object) {
    const Label label = pages_.page_of(object).label();
    if (!is_collecting(label) || !mark(object)) return;
    MarkStack& stack = stacks[label.generation];
    stack.push_back(MarkEntry(object));
    if (stack.size() == kMutatorBatch) queues_[label.generation].publish(stack);
  }

  void flush(PerGeneration<MarkStack>& stacks) {
    for (const Generation generation : {Generation::young, Generation::old})
      queue(generation).publish(stacks[generation]);
  }
  MarkQueue& queue(Generation generation) { return queues_[generation]; }

  /// Whether the latest marking of an object's generation missed it. Meaningful until its page's marks are cleared.
  bool was_missed(Address object, Generation generation) const {
    const Label label = pages_.page_of(object).label();
    return label.generation == generation && label.birth < started_at_[generation] && !is_marked(object);
  }

  /// The pages that a generation's latest marking judged.
  std::vector<Page*> judged_pages(Generation generation) const {
    return pages_.pages_born_before(generation, started_at_[generation]);
  }

  template <class Visit>
  void for_each_marked(const Page& page, Visit&& visit) const {
    bitmap_.for_each(page.start, marked_extent(page), [&](std::uintptr_t object) { visit(Address{object}); });
  }

  void clear(Page& page) {
    if (page.live_bytes.exchange(0, std::memory_order_relaxed) != 0) bitmap_.clear(page.start, marked_extent(page));
    page.live_objects.store(0, std::memory_order_relaxed);
  }

  void release(const Page& granule) {
    for (SideBitmap* each : {&bitmap_, &finalizable_}) each->release(pages_.start_of(granule), kPageSize);
  }
  void release_all() {
    for (SideBitmap* each : {&bitmap_, &finalizable_}) each->release(pages_.start(), pages_.size());
  }

private:
  static constexpr std::size_t kMutatorBatch = 256;

  static std::size_t marked_extent(const Page& page) { return page.is_large ? 1 : kPageSize; }

  PageTable& pages_;
  SideBitmap bitmap_;
  SideBitmap finalizable_;
  /// By the page table's clock. Zero while the generation is not marking, so that no page is older.
  PerGeneration<std::uint32_t> marking_since_;
  PerGeneration<std::uint32_t> started_at_;
  PerGeneration<MarkQueue> queues_;
};

}  // namespace gc::concurrent
