#include "vm/execution/watermark.h"

#include <thread>

#include "vm/execution/stack_walk.h"

namespace vm {
namespace {

/// About ten microseconds' work, and more than most stacks have.
constexpr int kFramesAtOnce = 128;

}  // namespace

std::unique_lock<std::mutex> Watermark::lock_for_owner() {
  owner_is_waiting_ = true;
  std::unique_lock lock(mutex_);
  owner_is_waiting_ = false;
  return lock;
}

/// Stops at the bottom, or after a frame that can be diverted.
void Watermark::update_some_frames() {
  const auto visit = [&](gc::Address& address) { update_->visit(address); };
  const auto visit_keeper = [&](gc::Slot& keeper) { update_->visit_keeper(keeper); };
  for (int frames = 1; visit_next_frame(cursor_, visit, visit_keeper); ++frames)
    if (frames >= kFramesAtOnce && cursor_.passed_entry()) return;
  update_.reset();
  has_stale_frames_ = false;
}

void Watermark::update_and_divert() {
  if (update_) update_some_frames();
  if (!update_) {
    stack_ = nullptr;
    return;
  }
  stack_->diverted_frame = cursor_.passed_entry();
  stack_->diverted_return = std::exchange(stack_->diverted_frame[1], reinterpret_cast<void*>(return_barrier));
}

void Watermark::begin(Thread& stack, std::unique_ptr<gc::StackUpdate> update) {
  if (stack_) finish(*stack_);
  visit_roots_beside_frames(
      stack, [&](gc::Address& address) { update->visit(address); },
      [&](gc::Slot& keeper) { update->visit_keeper(keeper); });
  const std::unique_lock lock = lock_for_owner();
  stack_ = &stack;
  cursor_ = FrameCursor(stack);
  update_ = std::move(update);
  has_stale_frames_ = true;
  update_and_divert();
}

void Watermark::finish(const Thread& stack) {
  if (!guards(stack)) return;
  const std::unique_lock lock = lock_for_owner();
  while (update_) update_some_frames();
  std::exchange(stack_->diverted_frame, nullptr)[1] = stack_->diverted_return;
  stack_ = nullptr;
}

void* Watermark::pass_barrier() {
  const std::unique_lock lock = lock_for_owner();
  void* destination = stack_->diverted_return;
  stack_->diverted_frame = nullptr;
  update_and_divert();
  return destination;
}

void Watermark::help() {
  while (has_stale_frames_) {
    // A mutex is not fair, and the thread must not wait for the whole stack.
    while (owner_is_waiting_) std::this_thread::yield();
    const std::lock_guard lock(mutex_);
    if (update_) update_some_frames();
  }
}

}  // namespace vm
