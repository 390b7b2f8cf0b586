/// Lets a thread run on after a pause with only the top of its stack brought up to date, as in JEP 376.
///
/// The last frame that has been updated is made to return to a barrier, which updates some more. Meanwhile whoever next
/// needs the whole stack works down it, beside the thread.
///
/// Invariant: the thread reads no reference from a frame that the cursor has yet to pass. No frame is stale during the
/// work of a pause or of a handshake, so none is ever more than one update behind.
/// Threads: help() and has_stale_frames() any; the rest the OS thread whose it is, or one that holds that stopped.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "gc/binding.h"
#include "vm/execution/frame_cursor.h"

namespace vm {

class Watermark {
public:
  /// Has `update` visit all that the OS thread holds, some of it later. `stack` is the one that it is on.
  void begin(Thread& stack, std::unique_ptr<gc::StackUpdate> update);
  /// Updates the rest of this stack and removes the barrier, if it is the one that has them.
  void finish(const Thread& stack);
  bool guards(const Thread& stack) const { return stack_ == &stack; }
  /// The diverted frame has returned. Gives the address that it would have returned to.
  void* pass_barrier();

  bool has_stale_frames() const { return has_stale_frames_; }
  /// Updates the rest, but leaves the barrier, since the thread may be running.
  void help();

private:
  std::unique_lock<std::mutex> lock_for_owner();
  // These two are called under the mutex.
  void update_some_frames();
  void update_and_divert();

  std::mutex mutex_;
  std::atomic<bool> owner_is_waiting_ = false;
  std::atomic<bool> has_stale_frames_ = false;
  Thread* stack_ = nullptr;  ///< while it has the barrier
  FrameCursor cursor_;
  std::unique_ptr<gc::StackUpdate> update_;  ///< while there are stale frames
};

/// Where a diverted frame returns to. It calls pass_barrier(), and keeps the frame's result.
void return_barrier();

}  // namespace vm
