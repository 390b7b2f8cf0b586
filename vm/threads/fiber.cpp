#include "vm/threads/fiber.h"

#include <boost/context/fiber.hpp>
#include <list>
#include <mutex>

#include "gc/root_set.h"
#include "support/os_memory.h"
#include "vm/execution/calls.h"
#include "vm/objects/allocation.h"
#include "vm/threads/carrier.h"
#include "vm/threads/fiber_stacks.h"
#include "vm/threads/frozen_frames.h"
#include "vm/threads/monitors.h"
#include "vm/vm.h"

namespace vm {
namespace {

constexpr std::string_view kContinuation = "jdk/internal/vm/Continuation";
LibraryMethod enter_continuation{kContinuation, "enter", "(Ljdk/internal/vm/Continuation;Z)V"};
LibraryField<Fiber*> continuation_fiber{kContinuation, "vmfiber"};
LibraryField<Object*> saved_references{kContinuation, "vmreferences"};
LibraryField<Object*> continuation_tail{kContinuation, "tail"};

/// The library takes a continuation for suspended if its tail is a StackChunk that is not empty. All share this one.
gc::Slot& suspended_tail(Thread& thread) {
  static std::atomic<gc::Slot*> root = nullptr;
  if (!root) {
    constexpr std::string_view kChunk = "jdk/internal/vm/StackChunk";
    const Handle chunk = new_instance(thread, LibraryClass(kChunk).initialized(thread));
    LibraryField<std::int32_t>(kChunk, "bottom").set(chunk, 1);
    root = add_permanent_root(thread, *chunk);
  }
  return *root;
}

/// The fibers that have been suspended at least once, each with a weak root to its Continuation.
struct Watched {
  struct Entry {
    Fiber* fiber;
    gc::Slot* continuation;
  };
  std::mutex mutex;
  std::list<Entry> entries;
  gc::RootSet roots{heap(), "suspended continuations", gc::Strength::final_or_phantom};
};

Watched& watched() {
  static auto& watched = *new Watched;
  return watched;
}

/// Just below the caller's frame.
[[gnu::noinline]] std::byte* stack_pointer() { return static_cast<std::byte*>(__builtin_frame_address(0)); }

struct KeepStack {
  void deallocate(boost::context::stack_context& /*stack*/) {}
};

}  // namespace

/// Lives at the top of its own stack.
class Fiber {
public:
  static Fiber& create(Thread& thread, bool is_virtual_thread);
  /// Runs no destructor of what is on the stack.
  void destroy();

  /// Returns whether the fiber has ended.
  bool run_on(Thread& parent, Handle continuation);
  void prefetch() const;
  void suspend();
  void unwatch(Thread& caller);
  const FiberStack& stack() const { return stack_; }
  void extend_limit(std::uintptr_t lowest);

  void* pass_barrier() { return frozen_.pass_barrier(continuation_); }
  void thaw_all(Thread& active) { frozen_.thaw_all(active, continuation_); }
  const FrozenFrames& frozen() const { return frozen_; }

  std::uint32_t critical_depth = 0;
  Thread& thread() { return thread_; }

private:
  Fiber(const FiberStack& stack, Method& entry, gc::Slot& tail, bool is_virtual_thread);

  FiberStack stack_;
  gc::Slot& tail_;
  /// Where the fiber goes on while it is suspended; where its parent does while it runs. Empty at the end.
  boost::context::fiber other_side_;
  Handle continuation_;                ///< the parent's, while mounted
  std::byte* suspended_at_ = nullptr;  ///< null until the first time
  IdleMemory idle_{stack_};
  FrozenFrames frozen_{thread_};
  std::optional<std::list<Watched::Entry>::iterator> watch_;
  Thread thread_;
};

Fiber& Fiber::create(Thread& thread, bool is_virtual_thread) {
  Method& entry = enter_continuation.get(thread);
  gc::Slot& tail = suspended_tail(thread);
  const std::optional<FiberStack> stack = take_fiber_stack();
  if (!stack) throw_new(thread, "java/lang/OutOfMemoryError", "unable to reserve a stack for a virtual thread");
  // Most of Thread::extra_arguments gets the top page to itself, which is then seldom resident.
  constexpr std::size_t kInLowerPage = (sizeof(Fiber) - sizeof(Thread::extra_arguments) + 256) / 64 * 64;
  std::byte* place = stack->memory.last(support::kOsPageSize.count() + kInLowerPage).data();
  return *new (place) Fiber(*stack, entry, tail, is_virtual_thread);
}

Fiber::Fiber(const FiberStack& stack, Method& entry, gc::Slot& tail, bool is_virtual_thread)
    : stack_(stack), tail_(tail) {
  thread_.fiber = this;
  thread_.is_virtual = is_virtual_thread;
  thread_.lock_token = stack.lock_token;

  const auto body = [this, &entry](boost::context::fiber&& parent) {
    other_side_ = std::move(parent);
    entry.entry.load()(&thread_, to_word(*continuation_), to_word(false), 0, 0, &entry);
    return std::move(other_side_);
  };
  const auto size = static_cast<std::size_t>(reinterpret_cast<std::byte*>(this) - stack.memory.data());
  other_side_ = {std::allocator_arg, boost::context::preallocated(this, size, {size, this}), KeepStack(), body};
}

void Fiber::destroy() {
  idle_.withdraw();
  const FiberStack stack = stack_;
  if (thread_.has_native_locks) orphan_locks({stack.lock_token});
  thread_.~Thread();
  give_back_fiber_stack(stack);
}

/// With thousands of fibers, each has left the cache by its next turn. This makes its misses overlap.
void Fiber::prefetch() const {
  constexpr std::size_t kLine = 64;
  const auto fetch = [](Word first, Word end) {
    for (Word line = first; line < end; line += kLine) __builtin_prefetch(from_word<void*>(line), 1);
  };
  fetch(to_word(this), to_word(&thread_.handles));
  __builtin_prefetch(from_word<void*>(to_word(&thread_.handles + 1) - 1), 1);
  if (suspended_at_) fetch(to_word(suspended_at_) - kLine, to_word(suspended_at_) + 14 * kLine);
}

bool Fiber::run_on(Thread& parent, Handle continuation) {
  continuation_ = continuation;
  continuation_tail.set(parent, continuation, static_cast<Object*>(nullptr));
  // A plain continuation is part of whichever thread runs it.
  if (!thread_.is_virtual) thread_.lock_token = parent.lock_token;
  thread_.parent = &parent;
  parent.hand_over_to(thread_);
  idle_.withdraw();
  thread_.stack_limit = to_word(stack_.reach);
  if (suspended_at_) frozen_.thaw_top(continuation);

  // Freezing happens here, where the stack is in the cache. A safepoint could not: the mutator is still the fiber's.
  do {
    other_side_ = std::move(other_side_).resume();
  } while (other_side_ && !frozen_.try_freeze(continuation));

  thread_.hand_over_to(parent);
  thread_.parent = nullptr;
  if (!other_side_) return true;
  idle_.offer_below(suspended_at_);
  continuation_tail.set(parent, continuation, load(parent, tail_));
  if (!watch_) {
    const std::lock_guard lock(watched().mutex);
    watch_ = watched().entries.insert(watched().entries.end(),
                                      {this, watched().roots.add(parent, address_of(*continuation))});
  }
  return false;
}

void Fiber::suspend() {
  for (;; frozen_.make_room(continuation_)) {
    suspended_at_ = stack_pointer();
    other_side_ = std::move(other_side_).resume();
    if (!frozen_.lacks_room()) return;
  }
}

void Fiber::extend_limit(std::uintptr_t lowest) {
  stack_.reach_below(from_word<std::byte*>(lowest));
  thread_.stack_limit = to_word(stack_.reach);
}

void Fiber::unwatch(Thread& caller) {
  if (!watch_) return;
  const std::lock_guard lock(watched().mutex);
  watched().roots.remove(caller, (*watch_)->continuation);
  watched().entries.erase(*watch_);
}

void run_continuation(Thread& thread, Handle continuation, bool is_virtual_thread) {
  if (!continuation_fiber.get(continuation))
    continuation_fiber.set(continuation, &Fiber::create(thread, is_virtual_thread));
  Fiber& fiber = *continuation_fiber.get(continuation);
  fiber.prefetch();
  if (!fiber.run_on(thread, continuation)) return;
  continuation_fiber.set(continuation, nullptr);
  saved_references.set(thread, continuation, static_cast<Object*>(nullptr));
  fiber.unwatch(thread);
  fiber.destroy();
}

PinReason pin_reason(const Thread& thread) {
  if (!thread.fiber) return PinReason::none;
  if (thread.fiber->critical_depth > 0) return PinReason::critical_section;
  return thread.pins > 0 ? PinReason::native_frame : PinReason::none;
}

void enter_critical_section(Thread& thread) {
  if (thread.fiber) ++thread.fiber->critical_depth;
}

void leave_critical_section(Thread& thread) {
  if (!thread.fiber) return;
  if (thread.fiber->critical_depth == 0) throw_new(thread, "java/lang/IllegalStateException", "Not pinned");
  --thread.fiber->critical_depth;
}

const FiberStack* fiber_stack_of(const Thread& thread) { return thread.fiber ? &thread.fiber->stack() : nullptr; }

void suspend(Thread& thread) { thread.fiber->suspend(); }

void* pass_thaw_barrier(Thread& thread) { return thread.fiber->pass_barrier(); }

void* return_behind_thaw_barrier(const JavaStack& stack) { return stack.fiber->frozen().diverted_return(); }

void thaw_all_frames(Thread& active, Thread& stack) {
  if (stack.fiber) stack.fiber->thaw_all(active);
}

void thaw_all_stacks(Thread& active) {
  for (Thread* stack = &active; stack; stack = stack->parent) thaw_all_frames(active, *stack);
}

void extend_stack_limit(Thread& thread, std::uintptr_t lowest) {
  if (thread.fiber && lowest < thread.stack_limit) thread.fiber->extend_limit(lowest);
}

Thread* stack_of_continuation(Ref continuation) {
  Fiber* fiber = continuation_fiber.get(continuation);
  return fiber ? &fiber->thread() : nullptr;
}

void free_abandoned_fibers() {
  std::vector<Fiber*> abandoned;
  {
    const std::lock_guard lock(watched().mutex);
    std::erase_if(watched().entries, [&](const Watched::Entry& entry) {
      if (!gc::is_null(*entry.continuation)) return false;
      watched().roots.remove_weak(entry.continuation);
      abandoned.push_back(entry.fiber);
      return true;
    });
  }
  std::unordered_set<std::uint32_t> tokens;
  for (const Fiber* fiber : abandoned) tokens.insert(fiber->stack().lock_token);
  if (!tokens.empty()) orphan_locks(tokens);
  for (Fiber* fiber : abandoned) fiber->destroy();
  cool_unwanted_stacks();
}

}  // namespace vm
