#include "gc/collectors/concurrent/memory/stall_queue.h"

#include "support/log.h"
#include "support/os_cpu.h"

namespace gc::concurrent {
namespace {

const support::Log gc_log{"gc"};

}  // namespace

bool StallQueue::is_blocking() const {
  const std::lock_guard lock(mutex_);
  return std::any_of(waiting_.begin(), waiting_.end(), [&](const Request* request) { return can_ever_fit(*request); });
}

bool StallQueue::wait_for_small_page(Mutator& mutator) {
  Request request{.size = kPageSize, .is_large = false};
  wait(mutator, request);
  return request.stage == Stage::served;
}

Page* StallQueue::wait_for_large_page(Mutator& mutator, std::size_t size) {
  Request request{.size = size, .is_large = true};
  // Even a hopeless request waits: soft references must be cleared before any OutOfMemoryError.
  if (!can_ever_fit(request)) request.stage = Stage::needs_last_resort;
  wait(mutator, request);
  return request.page;
}

void StallQueue::wait(Mutator& mutator, Request& request) {
  delays_.block(mutator, DelayKind::allocation_stall, [&] {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) stalled_since_ = support::uptime();
    waiting_.push_back(&request);
    serve_in_order();  // memory may have been freed since the claim failed
    lock.unlock();
    on_stall_();
    lock.lock();
    answered_.wait(lock, [&] { return request.stage >= Stage::served; });
  });
  if (request.stage == Stage::failed) gc_log.info("Out Of Memory ({})", binding_.name_of(mutator));
}

bool StallQueue::try_to_serve(Request& request) {
  if (!request.is_large) return allocator_.has_room_for(request.size);
  request.page = allocator_.claim_large(request.size);
  return request.page != nullptr;
}

void StallQueue::serve_in_order() {
  if (waiting_.empty()) return;
  for (Request* request : waiting_) {
    if (request->stage == Stage::failed || !can_ever_fit(*request)) continue;
    if (!try_to_serve(*request)) break;
    request->stage = Stage::served;
  }
  if (waiting_.remove_if([](const Request* request) { return request->stage >= Stage::served; }) > 0)
    answered_.notify_all();
  if (waiting_.empty()) earlier_time_ += support::uptime() - stalled_since_;
}

void StallQueue::memory_freed() {
  const std::lock_guard lock(mutex_);
  serve_in_order();
}

void StallQueue::young_cycle_started() {
  const std::lock_guard lock(mutex_);
  for (Request* request : waiting_) request->stage = std::max(request->stage, Stage::needs_last_resort);
}

void StallQueue::last_resort_started() {
  const std::lock_guard lock(mutex_);
  for (Request* request : waiting_) request->stage = Stage::in_last_resort;
}

void StallQueue::last_resort_ended() {
  const std::lock_guard lock(mutex_);
  // One at a time, because a failure may clear the way for a smaller request behind it.
  while (true) {
    const auto first = std::find_if(waiting_.begin(), waiting_.end(),
                                    [](const Request* request) { return request->stage == Stage::in_last_resort; });
    if (first == waiting_.end()) return;
    (*first)->stage = Stage::failed;
    serve_in_order();
  }
}

StallQueue::Status StallQueue::status() const {
  const std::lock_guard lock(mutex_);
  Status status{.time = earlier_time_};
  if (!waiting_.empty()) status.time += support::uptime() - stalled_since_;
  for (const Request* request : waiting_)
    ++(request->stage == Stage::needs_young ? status.awaiting_young : status.awaiting_old);
  return status;
}

}  // namespace gc::concurrent
