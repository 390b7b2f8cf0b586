/// The marked objects that one tracer has yet to scan: its stack, and the pages whose postponed objects it must take.
///
/// Threads: one worker each.
#pragma once

#include <deque>

#include "gc/collectors/concurrent/marking/marks.h"
#include "gc/collectors/concurrent/tracing/postponed_objects.h"

namespace gc::concurrent {

class Worklist {
public:
  /// The depth of stack at which postponing starts.
  static std::size_t deep_stack(bool by_page, bool under_stress) {
    // A shallower stack means a list or a small graph, in which too few objects would gather.
    constexpr std::size_t kDeepStack = 256;
    return !by_page ? SIZE_MAX : under_stress ? 0 : kDeepStack;
  }

  /// Joins the queue. The owner must call refill() until it fails, or else leave().
  Worklist(PageTable& pages, PostponedObjects& postponed, MarkQueue& queue, std::size_t deep_stack)
      : pages_(pages), postponed_(postponed), queue_(queue), deep_stack_(deep_stack) {
    queue_.join();
  }

  /// Objects that are added from now on are postponed unless they share this one's page.
  void now_scanning(Address object) { here_ = std::uintptr_t(object); }
  [[gnu::always_inline]] void add(Address object) {
    if (!postpones_ || (std::uintptr_t(object) ^ here_) < kPageSize) {
      stack.push_back(MarkEntry(object));
    } else if (postponed_.add(object)) {
      duties_.push_back(&pages_.page_of(object));
    }
  }
  void add_duty(MarkEntry entry) { duties_.push_back(&pages_.granule_at(entry)); }
  void prefetch_for(Address object) const {
    if (postpones_) postponed_.prefetch(object);
  }

  /// Sees to it that the stack is not empty. False when all workers are out of work.
  bool refill();
  void share_if_wanted();
  /// Hands all that is left to the other workers.
  void leave();

  MarkStack stack;

private:
  bool take_postponed();
  void move_duties(std::size_t count, MarkStack& to);

  PageTable& pages_;
  PostponedObjects& postponed_;
  MarkQueue& queue_;
  const std::size_t deep_stack_;

  bool postpones_ = false;
  std::uintptr_t here_ = 0;
  /// Oldest first, so that many objects have gathered in each.
  std::deque<Page*> duties_;
};

}  // namespace gc::concurrent
