/// The slow path of allocation. Buffers and middling objects are cut from one shared eden page, so a thread that
/// allocates little holds little.
///
/// Threads: running mutators.
#pragma once

#include <functional>

#include "gc/collectors/concurrent/memory/pacer.h"
#include "gc/collectors/concurrent/memory/shared_page.h"
#include "gc/collectors/concurrent/memory/stall_queue.h"

namespace gc::concurrent {

class ObjectAllocator {
public:
  /// `on_page` hears of each page that mutators take.
  ObjectAllocator(Binding& binding, PageTable& pages, PageAllocator& allocator, StallQueue& stalls, Pacer& pacer,
                  std::function<void(const Page&)> on_page)
      : binding_(binding),
        pages_(pages),
        allocator_(allocator),
        stalls_(stalls),
        pacer_(pacer),
        on_page_(std::move(on_page)) {}

  /// As Heap::allocate, when the buffer is too small.
  Address allocate(Mutator& mutator, std::size_t size);

  /// In the pause that starts a young mark. Each mutator drops its buffer when it catches up.
  void retire_eden() { eden_.retire(); }

private:
  Address allocate_large(Mutator& mutator, std::size_t size);
  Span take_zeroed(Mutator& mutator, std::size_t least, std::size_t most);
  Span try_to_take(std::size_t least, std::size_t most);

  Binding& binding_;
  PageTable& pages_;
  PageAllocator& allocator_;
  StallQueue& stalls_;
  Pacer& pacer_;
  std::function<void(const Page&)> on_page_;

  SharedPage eden_;
};

}  // namespace gc::concurrent
