/// The frames of a fiber whose references wait in an array on the heap, which its Continuation holds.
///
/// Suspending freezes the whole stack. Resuming thaws only a few frames, and makes the last of them return to a barrier
/// that thaws a few more. So a switch costs as much as the frames that have run since the last one. If they
/// were few and no pause has come since, they are good as they are, and the barrier stays where it was.
///
/// Invariant: the references in a frozen frame are stale, and nobody reads them. The array has them in the reverse
/// order of a walk, and the collector's walks end at the barrier. That moves only while no Watermark is at work on the
/// stack, since a watermark's own barrier lies above it.
/// Threads: the OS thread that has mounted the stack, or one that holds that stopped.
#pragma once

#include <optional>
#include <span>

#include "vm/core/handle.h"
#include "vm/execution/frame_cursor.h"

namespace vm {

class FrozenFrames {
public:
  explicit FrozenFrames(Thread& stack) : stack_(stack) {}

  /// With the stack's handles; it must not run again until thaw_top(). False, with nothing frozen, if the array is too
  /// short and the thread's buffer has no room for another.
  bool try_freeze(Handle continuation);
  /// Comes after that has failed. A safepoint, which may throw OutOfMemoryError.
  void make_room(Handle continuation);
  bool lacks_room() const { return wanted_length_ != 0; }

  /// The handles and the first frames.
  void thaw_top(Handle continuation);
  /// The diverted frame has returned. Gives the address that it would have returned to.
  void* pass_barrier(Handle continuation);
  /// `active` is the stack that the OS thread is on.
  void thaw_all(Thread& active, Handle continuation);

  void* diverted_return() const { return diverted_return_; }

private:
  void move_to(Array* array, Handle continuation);
  void thaw(Thread& active, std::span<gc::Slot> slots, int frames);
  gc::Address take_last(Thread& active, std::span<gc::Slot> slots);
  void remove_barrier();

  Thread& stack_;
  std::size_t count_ = 0;  ///< of the array's slots that are in use
  std::int32_t wanted_length_ = 0;
  /// While suspended: the slots that were in use before, and when; but no time if many frames were frozen.
  std::size_t earlier_count_ = 0;
  std::optional<std::uint64_t> pauses_when_frozen_;
  void** diverted_frame_ = nullptr;
  void* diverted_return_ = nullptr;
  FrameCursor first_frozen_;  ///< while there is a diverted frame
};

}  // namespace vm
